/* SPDX-License-Identifier: GPL-2.0 */
/* One metric summed by function, over all paths and CPUs. */
#ifndef KPROF_HISTOGRAM_H
#define KPROF_HISTOGRAM_H

#include "functions.h"
#include "metric.h"

/* Only the first is in the functions' figures and percentages. */
enum kprof_domain {
	KPROF_DOMAIN_KERNEL,
	KPROF_DOMAIN_USER,
	KPROF_DOMAIN_UNSELECTED,
	KPROF_DOMAIN_GUEST,
	KPROF_DOMAIN_IDLE,
	KPROF_DOMAIN_PROFILER,
	KPROF_DOMAIN_COUNT
};

/* Weights are in the metric's units; counts are calls for exact time, and else samples. */
struct kprof_bin {
	double self;
	double total;		/* with callees; a recursive function counts once */
	uint64_t count;
};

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

#endif
