// SPDX-License-Identifier: GPL-2.0
#include <asm/unwind.h>

#include "../../sample/unwind.h"

void kprof_unwind(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		  struct kprof_chain *chain)
{
	struct unwind_state state;
	enum stack_type first_stack;

	chain->depth = 0;
	chain->truncated = false;
	/* Software events make up their registers, and leave this bit clear. */
	if (regs->flags & X86_EFLAGS_FIXED)
		unwind_start(&state, current, regs, NULL);
	else
		unwind_start(&state, current, NULL, (unsigned long *)regs->sp);

	for (first_stack = state.stack_info.type; !unwind_done(&state); unwind_next_frame(&state)) {
		struct pt_regs *entry = unwind_get_entry_regs(&state, NULL);
		unsigned long address = unwind_get_return_address(&state);

		if (entry && user_mode(entry))
			return;
		if (in_interrupt && (entry || state.stack_info.type != first_stack))
			return;
		if (!address)
			break;
		/* An interrupted PC is stored as if a call had ended there. */
		if (!kprof_chain_append(chain, address + !!entry))
			return;
	}
	chain->truncated = !unwind_done(&state) || unwind_error(&state);
}

void kprof_unwind_forget_text(void)
{
}
