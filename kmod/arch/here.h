/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinding where no interrupt has saved the registers. */
#ifndef KPROF_HERE_H
#define KPROF_HERE_H

#include "../unwind.h"

/* Fills in what an unwinder needs to find the calling function's callers. The rest stay 0. */
static __always_inline void kprof_arch_regs_here(struct pt_regs *regs)
{
#ifdef CONFIG_X86
	unsigned long ip;

	asm volatile("lea 0(%%rip), %0; mov %%rsp, %1; mov %%rbp, %2"
		     : "=r" (ip), "=m" (regs->sp), "=m" (regs->bp));
	regs->ip = ip;
	regs->flags = X86_EFLAGS_FIXED;
#else
	/* From the caller, which is a point that the kernel's own trace passes too. */
	regs->pc = (unsigned long)__builtin_return_address(0);
	regs->regs[29] = *(unsigned long *)__builtin_frame_address(0);
	regs->sp = current_stack_pointer;
#endif
}

/* At a function's first instruction, x86 frame pointers lead past its caller. */
static inline void kprof_arch_mend_entry_chain(const struct pt_regs *regs, struct kprof_chain *chain)
{
#ifdef CONFIG_UNWINDER_FRAME_POINTER
	if (!kprof_chain_append(chain, 0))
		return;
	memmove(chain->callers + 1, chain->callers, (chain->depth - 1) * sizeof(chain->callers[0]));
	chain->callers[0] = *(unsigned long *)regs->sp;
#endif
}

#endif
