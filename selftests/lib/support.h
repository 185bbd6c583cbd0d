/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Drives kprofctl as a user would. A helper that fails ends the test, with the
 * reason; as each test is a process, what helpers return is never freed.
 */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <glib.h>
#include <json.h>
#include <stdint.h>
#include <sys/types.h>

#include "fixture/fixture.h"

#define TRACING		"/sys/kernel/tracing/"
#define CHECK_UNWINDER	"/sys/module/kprof/parameters/check_unwinder"

struct outcome {
	int status;	/* as a shell gives it */
	char *out;
	char *err;
};

[[noreturn]] G_GNUC_PRINTF(1, 2) void fail(const char *format, ...);
/* Hands a block to the test, for good. */
void *keep(void *block);

/* Each takes a shell command. */
G_GNUC_PRINTF(1, 2) struct outcome try_run(const char *format, ...);
G_GNUC_PRINTF(1, 2) char *run(const char *format, ...);
G_GNUC_PRINTF(1, 2) struct json_object *run_json(const char *format, ...);
/* Whether it fails with nothing on stdout and one line on stderr, which contains @cause. */
G_GNUC_PRINTF(2, 3) bool is_refused(const char *cause, const char *format, ...);
G_GNUC_PRINTF(1, 2) pid_t run_in_background(const char *format, ...);
/* Sends @signal, unless it is 0, and returns the exit status. */
int finish(pid_t child, int signal);
/* Runs @command until it succeeds; fails after a minute. */
void wait_until(const char *command);

/* @path is a JSON pointer. member() gives NULL where the others fail. */
struct json_object *member(struct json_object *object, const char *path);
double number(struct json_object *object, const char *path);
const char *text(struct json_object *object, const char *path);
/* The row of a flat report. find_function() gives NULL where function() fails. */
struct json_object *find_function(struct json_object *report, const char *name);
struct json_object *function(struct json_object *report, const char *name);
/* The first element of the array at @path that has this "name". */
struct json_object *named(struct json_object *object, const char *path, const char *name);
/* The members at @keys, which a space divides, of each element at @path: "a 1|b 2|". */
const char *table_of(struct json_object *object, const char *path, const char *keys);
/* With one space for each run of them, and none at the ends of lines. */
const char *squeezed(const char *output);
double per_call(struct json_object *report, const char *name, const char *path);
bool has_note(struct json_object *report, const char *part);
/* A stack of --view samples, as "inner<outer<". */
const char *stack_of(struct json_object *sample);

/* The elements of an array, ending with NULL. */
struct json_object **elements(struct json_object *object, const char *path);

/* Prints both figures if they are further apart than that. */
bool is_near(const char *what, double value, double truth, double tolerance);
bool contains(const char *whole, const char *part);
double now_ns(void);

/* In a guest. */
void load_kprof(void);		/* or, if it is loaded, discards its capture */
void start(const char *options);
struct json_object *stop_and_report(void);
/* Runs 'record' in the background, and returns once kprof.data has its first checkpoint. */
pid_t start_recording(const char *options);
/* Ends it as Ctrl-C does, and returns the report. */
struct json_object *finish_recording(pid_t recorder);
void move_to_cpu(int cpu);
/* Once it is online, also gives a capture the time to arm it. */
void set_second_cpu(bool online);
/* Whether entries = returns + open + missed, and produced = kept + lost + in_hook. */
bool is_accounted_for(struct json_object *report);
long fixture(enum fixture_operation operation, unsigned long argument);
/* A child process that does one operation and exits. */
pid_t fixture_in_child(const char *name, enum fixture_operation operation, unsigned long argument);
/* Loads and unloads the twin modules, in the order of @colours. */
void reload_twins(const char *colours);
void write_file(const char *path, const char *content);

#endif
