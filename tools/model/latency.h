/* SPDX-License-Identifier: GPL-2.0 */
/* How long the calls of each function that was given to --latency took. */
#ifndef KPROF_LATENCY_H
#define KPROF_LATENCY_H

#include "model.h"

struct kprof_durations {
	uint32_t function;
	uint64_t count;
	GArray *buckets;	/* struct kprof_weight_row: the longest duration in each, rising */
	GPtrArray *callers;	/* struct kprof_durations, most calls first; NULL for a caller */
};

/* function -> struct kprof_durations */
GHashTable *kprof_latencies_new(const struct kprof_model *model);
/* The duration that @percent of the calls did not exceed, to within a bucket's width. */
uint64_t kprof_durations_percentile(const struct kprof_durations *durations, unsigned int percent);

#endif
