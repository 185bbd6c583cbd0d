// SPDX-License-Identifier: GPL-2.0
/* Without ORC the kernel's unwinder follows frame pointers, and is fast as it is. */
#include <linux/slab.h>

#include "kernel_unwind.h"

struct kprof_unwinder {
	struct stack_info irq_stack;
};

const size_t kprof_unwinder_bytes = sizeof(struct kprof_unwinder);

struct kprof_unwinder *kprof_unwinder_create(struct kprof_symbols *symbols, unsigned int cpu)
{
	return kzalloc_node(sizeof(struct kprof_unwinder), GFP_KERNEL, cpu_to_node(cpu));
}

void kprof_unwinder_destroy(struct kprof_unwinder *unwinder)
{
	kfree(unwinder);
}

bool kprof_unwind_fast(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	return false;
}

void kprof_unwind_slow(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	kprof_kernel_unwind(regs, in_interrupt, chain, &unwinder->irq_stack);
}
