/* SPDX-License-Identifier: GPL-2.0 */
/* The options that choose a part of a profile. */
#ifndef KPROF_FILTERS_H
#define KPROF_FILTERS_H

#include "model/split.h"

struct kprof_filters {
	char **patterns[KPROF_FACET_COUNT];
	gboolean idle;
};

/* Adds the options to @context. After it has parsed them, resolve. */
struct kprof_filters *kprof_filters_new(GOptionContext *context);
bool kprof_filters_resolve(struct kprof_filters *filters, GError **error);
void kprof_filters_free(struct kprof_filters *filters);
KPROF_DEFINE_AUTO(kprof_filters);

#endif
