// SPDX-License-Identifier: GPL-2.0
/* A chain from the kernel's own unwinder, which knows every return trampoline. */
#include "kernel_unwind.h"

static bool was_interrupted(struct unwind_state *state)
{
#ifdef CONFIG_UNWINDER_ORC
	return state->signal;
#else
	return unwind_get_entry_regs(state, NULL);
#endif
}

void kprof_kernel_unwind(struct pt_regs *regs, bool in_interrupt, struct kprof_chain *chain,
			 struct stack_info *irq_stack)
{
	bool off_task_stack = !object_is_on_stack((void *)regs->sp);
	struct unwind_state state;

	if (kprof_regs_are_real(regs))
		unwind_start(&state, current, regs, NULL);
	else
		unwind_start(&state, current, NULL, (unsigned long *)regs->sp);
	if (state.stack_info.type == STACK_TYPE_IRQ)
		*irq_stack = state.stack_info;

	for (; !unwind_done(&state); unwind_next_frame(&state)) {
		struct pt_regs *entry = unwind_get_entry_regs(&state, NULL);
		unsigned long address = unwind_get_return_address(&state);

		if (entry && (in_interrupt || user_mode(entry)))
			break;
		if (in_interrupt && off_task_stack && state.stack_info.type == STACK_TYPE_TASK)
			break;
		if (!address) {
			chain->truncated = true;
			break;
		}
		/* A software event's first frame is the PC itself. */
		if (!kprof_regs_are_real(regs) && !chain->depth && address == regs->ip)
			continue;
		if (!kprof_chain_append(chain, address + was_interrupted(&state)))
			break;
	}
	chain->truncated |= unwind_error(&state);
}
