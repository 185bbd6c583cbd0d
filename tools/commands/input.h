/* SPDX-License-Identifier: GPL-2.0 */
/* The profile that a command reads, and the options that choose a part of it. */
#ifndef KPROF_INPUT_H
#define KPROF_INPUT_H

#include "command.h"
#include "model/model.h"
#include "model/split.h"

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

struct kprof_filters {
	char **patterns[KPROF_FACET_COUNT];
	gboolean idle;
};

/* Adds the options to @context. After it has parsed them, resolve. */
struct kprof_filters *kprof_filters_new(GOptionContext *context);
bool kprof_filters_resolve(struct kprof_filters *filters, GError **error);
void kprof_filters_free(struct kprof_filters *filters);
KPROF_DEFINE_AUTO(kprof_filters);

struct kprof_input {
	struct kprof_profile *profile;
	struct kprof_model *model;	/* of what the filters keep */
	struct kprof_model *unfiltered;	/* NULL if there are no filters */
	struct kprof_profile *selection;
	GError *damage;
};

/* @path may be NULL for the default. Of a damaged file, this gives what can be read. */
struct kprof_input *kprof_input_read(const char *path, const struct kprof_filters *filters,
				     bool keep_samples, GError **error);
/* To be called once the results are out: those of a damaged file are no success. */
bool kprof_input_was_whole(struct kprof_input *input, GError **error);
void kprof_input_free(struct kprof_input *input);
KPROF_DEFINE_AUTO(kprof_input);

/* For a command whose file may be given by -i or as its operand. */
bool kprof_input_path(const struct kprof_invocation *invocation, char **path, GError **error);

#endif
