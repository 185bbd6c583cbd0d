/* SPDX-License-Identifier: GPL-2.0 */
/* The callers of a PC. Each architecture has its own unwind.c. */
#ifndef KPROF_UNWIND_H
#define KPROF_UNWIND_H

#include <linux/ptrace.h>

#include "symbols.h"

#define KPROF_MAX_CHAIN	256

struct kprof_chain {
	unsigned int depth;
	bool truncated;		/* too deep, or the unwinder lost its way */
	/* Innermost first: return addresses, or one past a PC that an exception interrupted. */
	unsigned long callers[KPROF_MAX_CHAIN];
};

/* One CPU's cache. */
struct kprof_unwinder;
extern const size_t kprof_unwinder_bytes;

/* These two sleep. */
struct kprof_unwinder *kprof_unwinder_create(struct kprof_symbols *symbols, unsigned int cpu);
void kprof_unwinder_destroy(struct kprof_unwinder *unwinder);

/*
 * These run with interrupts off, perhaps in an NMI, and start from an empty
 * chain. With @in_interrupt, the chain ends where that interrupt began.
 *
 * The first returns false if it cannot be sure of the chain. The second, which
 * asks the kernel's unwinder, always gives one.
 */
bool kprof_unwind_fast(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain);
void kprof_unwind_slow(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain);

static inline void kprof_chain_clear(struct kprof_chain *chain)
{
	chain->depth = 0;
	chain->truncated = false;
}

/* Returns whether the fast way served. */
static __always_inline bool kprof_unwind(struct kprof_unwinder *unwinder, struct pt_regs *regs,
					 bool in_interrupt, struct kprof_chain *chain)
{
	kprof_chain_clear(chain);
	if (likely(kprof_unwind_fast(unwinder, regs, in_interrupt, chain)))
		return true;
	kprof_chain_clear(chain);
	kprof_unwind_slow(unwinder, regs, in_interrupt, chain);
	return false;
}

static inline bool kprof_chain_append(struct kprof_chain *chain, unsigned long address)
{
	if (unlikely(chain->depth == KPROF_MAX_CHAIN)) {
		chain->truncated = true;
		return false;
	}
	chain->callers[chain->depth++] = address;
	return true;
}

#endif
