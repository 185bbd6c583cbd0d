/* SPDX-License-Identifier: GPL-2.0 */
/* Call chains merged into a tree of functions, from either end. */
#ifndef KPROF_BRANCHES_H
#define KPROF_BRANCHES_H

#include "model.h"

#define KPROF_NO_BRANCH		UINT32_MAX
/* The function of a branch that stands for its pruned siblings. */
#define KPROF_PRUNED		UINT32_MAX

struct kprof_branch_options {
	bool from_callee;	/* begin at the running function, and go on to its callers */
	bool relative;		/* shares are of the siblings' sum, not of the profile */
	double min_percent;
	uint64_t max_depth;
	char **focus;		/* begin at these functions */
};

struct kprof_branch {
	double total;
	double self;		/* only in caller order */
	double ending;		/* of the chains that go no further, or are cut here */
	double whole;		/* what its share is taken of */
	uint64_t count;		/* calls, or samples */
	uint32_t function;
	uint32_t parent;
	uint32_t depth;
	bool last;		/* of its siblings */
};

/* struct kprof_branch: depth first, and heaviest first among siblings. */
GArray *kprof_branches_new(const struct kprof_model *model, unsigned int metric,
			   const struct kprof_branch_options *options);

#endif
