/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_COMMAND_H
#define KPROF_COMMAND_H

#include "model/profile.h"
#include "util/error.h"

#define KPROF_DEFAULT_FILE "kprof.data"
#define KPROF_OUTPUT_OPTION(variable)						\
	{ "output", 'o', 0, G_OPTION_ARG_FILENAME, variable,			\
	  "Where to write (" KPROF_DEFAULT_FILE "); an existing file becomes FILE.old", "FILE" }

/* One run of a command. It adds its options to @options, then calls kprof_parse(). */
struct kprof_invocation {
	const struct kprof_command *command;
	GOptionContext *options;
	int argc;
	char **argv;		/* after parsing, only the operands */
	int exit_status;	/* for a command that succeeds */
};

struct kprof_command {
	const char *name;
	const char *operands;	/* NULL if it takes none */
	const char *summary;
	const char *examples;
	bool (*run)(struct kprof_invocation *invocation, GError **error);
};

extern const struct kprof_command kprof_start_command, kprof_status_command, kprof_stop_command,
	kprof_reset_command, kprof_dump_command, kprof_record_command, kprof_report_command;

extern const struct kprof_command kprof_top_command, kprof_stat_command, kprof_list_command;
extern const struct kprof_command kprof_annotate_command, kprof_export_command, kprof_diff_command,
	kprof_merge_command;

/* @entries may be NULL. */
bool kprof_parse(struct kprof_invocation *invocation, const GOptionEntry *entries, GError **error);

/* Tells, on stderr, what has just started and what it costs. */
void kprof_announce_start(const struct kprof_profile *profile);
/* Prints the hottest functions of a profile that has just been saved. */
void kprof_announce_saved(const struct kprof_profile *profile, const char *path);

#endif
