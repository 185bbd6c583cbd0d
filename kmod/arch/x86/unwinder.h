/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's caches on an ORC kernel: rules by address for unwind.c, and waypoints for trails.c. */
#ifndef KPROF_X86_UNWINDER_H
#define KPROF_X86_UNWINDER_H

#include <linux/hash.h>

#include "kernel_unwind.h"
#include "rules.h"

#define KPROF_LEAF_BITS		13
#define KPROF_CALLER_BITS	12
#define KPROF_WAYPOINT_BITS	14

/* The key has the text's generation in it, so unloading a module empties the cache. */
struct kprof_cached_rule {
	u64 key;
	struct kprof_rule rule;
};

struct kprof_waypoint {
	unsigned long address;
	struct kprof_waypoint *guess;	/* at the next one out */
	struct kprof_rule rule;
	/* Where an inner frame has saved this one's bp, below its sp; 0 if none has. */
	unsigned long bp_depth;
	unsigned long inner;		/* a waypoint, or in the first an origin */
	struct kprof_waypoint *next;	/* with the same hash */
	void *answer;			/* if the chain ends here */
} ____cacheline_aligned;

struct kprof_unwinder {
	struct kprof_cached_rule leaves[1 << KPROF_LEAF_BITS];
	struct kprof_cached_rule callers[1 << KPROF_CALLER_BITS][2];	/* the newer of each pair first */
	struct stack_info irq_stack;
	struct kprof_model_stack *model;
	struct kprof_symbols *symbols;

	u64 trails_generation;
	unsigned int waypoint_count;
	unsigned int turned_away;
	struct kprof_waypoint *buckets[1 << KPROF_WAYPOINT_BITS];
	struct kprof_waypoint waypoints[1 << KPROF_WAYPOINT_BITS];
};

const struct kprof_rule *kprof_unwinder_learn_leaf(struct kprof_unwinder *unwinder,
						   unsigned long pc);

static __always_inline u64 kprof_rule_key(unsigned long address, u64 generation)
{
	return address ^ generation << 32;
}

static __always_inline const struct kprof_rule *
kprof_unwinder_leaf(struct kprof_unwinder *unwinder, unsigned long pc, u64 generation)
{
	const struct kprof_cached_rule *entry = &unwinder->leaves[hash_32(pc, KPROF_LEAF_BITS)];

	return likely(entry->key == kprof_rule_key(pc, generation)) ?
		       &entry->rule : kprof_unwinder_learn_leaf(unwinder, pc);
}

/* NULL unless the return address has been learnt. */
static __always_inline const struct kprof_rule *
kprof_unwinder_caller(struct kprof_unwinder *unwinder, unsigned long address, u64 generation)
{
	const struct kprof_cached_rule *pair = unwinder->callers[hash_32(address, KPROF_CALLER_BITS)];

	if (likely(pair[0].key == kprof_rule_key(address, generation)))
		return &pair[0].rule;
	return pair[1].key == kprof_rule_key(address, generation) ? &pair[1].rule : NULL;
}

#endif
