/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A site has the figures of one call chain, whichever task and CPU ran it. Its
 * path is in one tree that all CPUs add to, under a lock. So that they seldom
 * need to, a route remembers the site of each chain as it was unwound.
 */
#ifndef KPROF_SITES_H
#define KPROF_SITES_H

#include "../capture.h"
#include "arena.h"
#include "frames.h"

#define KPROF_ROUTE_BITS	16

struct kprof_amount {
	u64 bytes;
	u64 blocks;
};

struct kprof_site {
	raw_spinlock_t lock;		/* the figures */
	u32 id;				/* of its first leaf */
	u64 peak_stamp;			/* of the peak that at_peak is for */
	struct kprof_amount live;
	struct kprof_amount at_peak;
	struct kprof_amount most;
	u64 requested_bytes;
	u64 granted_bytes;
	u64 blocks[KPROF_ALLOCATORS];
	u64 deaths;
	u64 birth_sum;			/* of the live blocks, in KPROF_AGE_UNIT_NS */
	u64 lifetime_ns;		/* of the dead; below 2^KPROF_LIFETIME_SHIFT */
	u64 lifetime_carry;

	struct kprof_site *older;
	struct kprof_node *leaves[__KPROF_FIGURE_COUNT];
	bool cut;
};

struct kprof_route;

struct kprof_sites {
	struct kprof_tree *tree;
	struct kprof_symbols *symbols;
	struct kprof_route *routes[1 << KPROF_ROUTE_BITS];

	raw_spinlock_t lock;		/* adding to the above; the rest */
	struct kprof_site *newest;
	struct kprof_site *last_resort;
	size_t route_bytes;
	struct kprof_arena arena;
	struct kprof_frames frames;
};

/* These two sleep. */
int kprof_sites_init(struct kprof_sites *sites, struct kprof_cpu *host);
void kprof_sites_destroy(struct kprof_sites *sites);

/*
 * With interrupts off. NULL if what @chain allocates is not counted. @context is
 * a kind of root. Says in @lasts whether the answer stands until the text changes.
 */
struct kprof_site *kprof_sites_find(struct kprof_sites *sites, const struct kprof_chain *chain,
				    u8 context, enum kprof_allocator allocator, bool *lasts);

static __always_inline struct kprof_site *kprof_site_of(const struct kprof_sites *sites, u32 id)
{
	return kprof_tree_node(sites->tree, id)->site;
}

#endif
