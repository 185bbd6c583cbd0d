/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembers an answer for each call chain, and finds it again by following the
 * stack along the chains that it knows, without building or hashing one. Only
 * ORC is slow enough to need that. Used with interrupts off.
 *
 * A trail has the callers but not the PC. Chains that must not share an answer
 * get different origins, which are any values but the address of a waypoint.
 */
#ifndef KPROF_TRAILS_H
#define KPROF_TRAILS_H

#include "unwind.h"

#define KPROF_NO_TRAIL	ERR_PTR(-ENOENT)

#ifdef CONFIG_UNWINDER_ORC

void *kprof_trails_follow(struct kprof_unwinder *unwinder, const struct pt_regs *regs,
			  bool in_interrupt, unsigned long origin);
/* @chain is from kprof_unwind_fast(), just now. The answer stands until the text changes. */
void kprof_trails_lay(struct kprof_unwinder *unwinder, const struct kprof_chain *chain,
		      unsigned long origin, void *answer);

#else

static inline void *kprof_trails_follow(struct kprof_unwinder *unwinder, const struct pt_regs *regs,
					bool in_interrupt, unsigned long origin)
{
	return KPROF_NO_TRAIL;
}

static inline void kprof_trails_lay(struct kprof_unwinder *unwinder, const struct kprof_chain *chain,
				    unsigned long origin, void *answer)
{
}

#endif
#endif
