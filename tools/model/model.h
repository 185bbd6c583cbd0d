/* SPDX-License-Identifier: GPL-2.0 */
/* A profile digested for the reports. */
#ifndef KPROF_MODEL_H
#define KPROF_MODEL_H

#include "histogram.h"
#include "util/error.h"

struct kprof_model {
	const struct kprof_profile *profile;
	struct kprof_cpu_row counts;
	struct kprof_functions *functions;
	bool with_idle;
	bool borrows_functions;
	unsigned int metric_count;
	struct kprof_histogram histograms[KPROF_MAX_METRICS];
	GArray *hottest;	/* uint32_t: the functions that were seen, by falling self weight */
};

struct kprof_model *kprof_model_new(const struct kprof_profile *profile, bool with_idle);
/* For a profile that has the symbols of @whole, which must outlive the result. */
struct kprof_model *kprof_model_new_part(const struct kprof_model *whole,
					 const struct kprof_profile *part);
void kprof_model_free(struct kprof_model *model);
KPROF_DEFINE_AUTO(kprof_model);

struct kprof_calltree *kprof_model_calltree(const struct kprof_model *model, unsigned int metric);
/* The metric that @name stands for, or the first if that is NULL. */
bool kprof_model_find_metric(const struct kprof_model *model, const char *name,
			     unsigned int *metric, GError **error);

/* Under the exact engine a sample is a tick of the profiling clock. */
uint64_t kprof_model_samples(const struct kprof_model *model,
			     const struct kprof_histogram *histogram, const struct kprof_bin *bin);

#endif
