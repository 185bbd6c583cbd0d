/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembers an answer for each call chain, and finds it again by following the
 * stack along the chains that it knows, without building or hashing one. Only
 * ORC is slow enough to need that. One for each CPU, used with interrupts off.
 */
#ifndef KPROF_TRAILS_H
#define KPROF_TRAILS_H

#include "../unwind.h"

#define KPROF_NO_TRAIL	ERR_PTR(-ENOENT)

struct kprof_trails;

#ifdef CONFIG_UNWINDER_ORC

/* Sleeps; vfree() frees it. */
int kprof_trails_create(struct kprof_trails **trails, struct kprof_unwinder *unwinder,
			struct kprof_symbols *symbols, unsigned int cpu);
/* @context is a kind of root. */
void *kprof_trails_follow(struct kprof_trails *trails, const struct pt_regs *regs, u8 context);
/* @chain is from kprof_unwind_fast(), just now. */
void kprof_trails_lay(struct kprof_trails *trails, unsigned long pc, u8 context,
		      const struct kprof_chain *chain, void *answer);

#else

static inline int kprof_trails_create(struct kprof_trails **trails, struct kprof_unwinder *unwinder,
				      struct kprof_symbols *symbols, unsigned int cpu)
{
	return 0;
}

static inline void *kprof_trails_follow(struct kprof_trails *trails, const struct pt_regs *regs,
					u8 context)
{
	return KPROF_NO_TRAIL;
}

static inline void kprof_trails_lay(struct kprof_trails *trails, unsigned long pc, u8 context,
				    const struct kprof_chain *chain, void *answer)
{
}

#endif
#endif
