/* SPDX-License-Identifier: GPL-2.0 */
/* All CPUs' paths in one array, named by function and weighed in one metric. */
#ifndef KPROF_CALLTREE_H
#define KPROF_CALLTREE_H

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

struct kprof_node {
	struct kprof_bin bin;	/* in the kernel's domain */
	uint64_t total_count;	/* calls of this node, or samples in and under it */
	uint32_t function;
	uint32_t parent;	/* an earlier node */
	uint32_t first_child;
	uint32_t next_sibling;
	uint32_t outermost;	/* the first node of this function on the way here; 0 if unlinked */
	uint8_t inherited;	/* the domain that it passes on to its callees */
	bool truncated;
	bool counted;		/* its path's own weight is in the kernel's domain */
};

/*
 * Node 0 is the top. After it, each CPU has a node for each of its paths, in
 * their order. Those that are no frame of a call chain are not linked in.
 */
struct kprof_calltree {
	struct kprof_node *nodes;
	uint32_t size;
	uint32_t function_count;
	struct kprof_bin domains[KPROF_DOMAIN_COUNT];
};

struct kprof_calltree *kprof_calltree_new(const struct kprof_profile *profile,
					  const struct kprof_functions *functions,
					  const struct kprof_metric *metric, bool with_idle);
void kprof_calltree_free(struct kprof_calltree *tree);
KPROF_DEFINE_AUTO(kprof_calltree);

static inline void kprof_bin_add(struct kprof_bin *sum, const struct kprof_bin *more)
{
	sum->self += more->self;
	sum->total += more->total;
	sum->count += more->count;
}

#endif
