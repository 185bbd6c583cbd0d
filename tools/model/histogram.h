/* SPDX-License-Identifier: GPL-2.0 */
/* One metric summed by function, over all paths and CPUs. */
#ifndef KPROF_HISTOGRAM_H
#define KPROF_HISTOGRAM_H

#include "calltree.h"

struct kprof_histogram {
	struct kprof_metric metric;
	struct kprof_bin *bins;		/* one for each function */
	struct kprof_bin domains[KPROF_DOMAIN_COUNT];
	struct kprof_bin all;
	uint64_t truncated;		/* samples with an incomplete chain */
};

void kprof_histogram_init(struct kprof_histogram *histogram, const struct kprof_profile *profile,
			  const struct kprof_functions *functions, unsigned int metric,
			  bool with_idle);
void kprof_histogram_clear(struct kprof_histogram *histogram);

/* The 100% of every report. */
static inline double kprof_histogram_whole(const struct kprof_histogram *histogram)
{
	return histogram->domains[KPROF_DOMAIN_KERNEL].self;
}

#endif
