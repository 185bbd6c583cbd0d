/* SPDX-License-Identifier: GPL-2.0 */
/* What the torture programs share. */
#ifndef TORTURE_H
#define TORTURE_H

#include "lib/support.h"

/* Enough for do_known_work(), and few enough sites to patch quickly. */
#define KNOWN_FUNCTIONS	"fixture_*,*socketpair*"

struct engine {
	const char *options;
	bool hooks_calls;
	/* Whether a stopped capture's report shows these rounds of do_known_work(). */
	bool (*saw)(struct json_object *report, unsigned int rounds);
};

extern const struct engine sample_engine, exact_engine, timeline_engine, alloc_engine;

/* With the exact engine narrowed to KNOWN_FUNCTIONS. */
const char *narrowed(const struct engine *engine);
/* Calls, spins and allocates, so that each engine has something to see. Calls unix_socketpair() once. */
void do_known_work(unsigned int rounds);

/* SCALE percent of @full, and at least 1. */
unsigned int scaled(unsigned int full);
/* Whether this is the debug kernel, which is tens of times slower. */
bool is_slow_guest(void);
/* The sum of these fields of /proc/meminfo, which a space divides. */
double meminfo_kib(const char *fields);
double kernel_memory_kib(void);

/* Runs @round over and over in a child process, and at least once. */
void repeat_in_background(void (*round)(void));
/* Lets all of them finish their rounds. Fails if any has failed. */
void end_background(void);

/* Threads that each call the fixture and then sleep in the kernel, until they are woken. */
void start_sleepers(unsigned int count);
void wake_sleepers(void);

#endif
