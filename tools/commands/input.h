/* SPDX-License-Identifier: GPL-2.0 */
/* The profile that a command reads. */
#ifndef KPROF_INPUT_H
#define KPROF_INPUT_H

#include "command.h"
#include "filters.h"
#include "report/view.h"

#define KPROF_INPUT_OPTION(variable)				\
	{ "input", 'i', 0, G_OPTION_ARG_FILENAME, variable,	\
	  "The profile to read (" KPROF_DEFAULT_FILE ")", "FILE" }
#define KPROF_JSON_OPTION(variable) \
	{ "json", 0, 0, G_OPTION_ARG_NONE, variable, "Print JSON", NULL }
/* Fill a struct kprof_search. */
#define KPROF_VMLINUX_OPTION(search)					\
	{ "vmlinux", 0, 0, G_OPTION_ARG_FILENAME, &(search).vmlinux,	\
	  "The profiled kernel, with debug information", "FILE" }
#define KPROF_DEBUG_DIR_OPTION(search)							\
	{ "debug-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(search).directories,	\
	  "Look for vmlinux and modules under here too", "DIR" }

struct kprof_input {
	struct kprof_profile *profile;
	struct kprof_model *model;	/* of what the filters keep */
	struct kprof_model *unfiltered;	/* NULL if there are no filters */
	struct kprof_profile *selection;
	char **images;			/* the filters' own */
	GError *damage;
};

/* @path may be NULL for the default. Of a damaged file, this gives what can be read. */
struct kprof_input *kprof_input_read(const char *path, const struct kprof_filters *filters,
				     bool keep_samples, GError **error);
/* Makes @report one on what the filters keep. */
void kprof_input_attach(const struct kprof_input *input, struct kprof_report *report);
/* To be called once the results are out: those of a damaged file are no success. */
bool kprof_input_was_whole(struct kprof_input *input, GError **error);
void kprof_input_free(struct kprof_input *input);
KPROF_DEFINE_AUTO(kprof_input);

/* For a command whose file may be given by -i or as its operand. */
bool kprof_input_path(const struct kprof_invocation *invocation, char **path, GError **error);

#endif
