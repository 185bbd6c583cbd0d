/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_X86_KERNEL_UNWIND_H
#define KPROF_X86_KERNEL_UNWIND_H

#include <linux/sched/task_stack.h>
#include <asm/unwind.h>

#include "../../unwind.h"

/* Also fills in @irq_stack, if the chain starts on it. */
void kprof_kernel_unwind(struct pt_regs *regs, bool in_interrupt, struct kprof_chain *chain,
			 struct stack_info *irq_stack);

/* Software events make up their registers, and leave clear a flag that is always set. */
static inline bool kprof_regs_are_real(const struct pt_regs *regs)
{
	return regs->flags & X86_EFLAGS_FIXED;
}

#endif
