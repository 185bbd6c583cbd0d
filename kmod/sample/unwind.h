/* SPDX-License-Identifier: GPL-2.0 */
/* The callers of a sampled PC. Each architecture has its own unwind.c. */
#ifndef KPROF_UNWIND_H
#define KPROF_UNWIND_H

#include <linux/ptrace.h>

#define KPROF_MAX_CHAIN	256

struct kprof_chain {
	unsigned int depth;
	bool truncated;		/* too deep, or the unwinder lost its way */
	unsigned long callers[KPROF_MAX_CHAIN];	/* return addresses, innermost first */
};

/* One CPU's state; all zeros to begin with. */
struct kprof_unwinder {
	int unused;
};

/* Any context, with interrupts off. With @in_interrupt, the chain ends where that began. */
void kprof_unwind(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		  struct kprof_chain *chain);
void kprof_unwind_forget_text(void);

static inline bool kprof_chain_append(struct kprof_chain *chain, unsigned long address)
{
	if (chain->depth == KPROF_MAX_CHAIN) {
		chain->truncated = true;
		return false;
	}
	chain->callers[chain->depth++] = address;
	return true;
}

#endif
