// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/task_stack.h>

#include "../arch/x86/hook.h"
#include "seed.h"

/* Leaves most of the stack to real calls. */
#define MAX_SEEDS	(KPROF_SHADOW_FRAMES / 3)

/* Fills an empty stack from one unwind of a task that is current or asleep. */
void kprof_seeds_plant(struct kprof_shadow *shadow)
{
	struct kprof_frame *first = shadow->frames + 1, *end = first;
	struct task_struct *task = shadow->task;
	struct unwind_state state;
	unsigned long inner = 0;

	for (unwind_start(&state, task, NULL, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		struct pt_regs *regs = unwind_get_entry_regs(&state, NULL);
		unsigned long address = unwind_get_return_address(&state);

		if (!address)
			break;
		if (regs) {
			/* What came so far was an interrupt, not part of the task's path. */
			end = first;
			inner = address + 1;
			continue;
		}
		if (end == first + MAX_SEEDS)
			memmove(first, first + 1, (--end - first) * sizeof(*end));
		if (inner)
			*end++ = (struct kprof_frame){
				.slot = (unsigned long)kprof_arch_unwind_slot(&state) |
					KPROF_SLOT_HAS_ROLE,
				.return_address = address,
				.key = inner,
				.role = KPROF_FRAME_SEED,
			};
		inner = address;
	}

	/* A user task's outermost function is entry code, which counts with user mode. */
	if (end > first && !(task->flags & PF_KTHREAD))
		end--;
	shadow->top = end - 1;
	for (end--; first < end; first++, end--)
		swap(*first, *end);
}

/* Seeds lie together at the bottom of the stack, so those above one that is gone go with it. */
struct kprof_frame *kprof_seeds_expire(struct kprof_shadow *shadow, struct kprof_frame *top,
				       const void *stack_position)
{
	const unsigned long *floor = task_stack_page(shadow->task);
	struct kprof_frame *seed;

	if ((unsigned long)(stack_position - (const void *)floor) < THREAD_SIZE)
		floor = stack_position;
	for (seed = shadow->frames + 1; seed <= top; seed++) {
		const unsigned long *slot = kprof_frame_slot(seed);

		if (slot <= floor || READ_ONCE_NOCHECK(*slot) != seed->return_address)
			return seed - 1;
	}
	return top;
}

/* Each system call starts at a random depth, so a new one may show only by its call site. */
struct kprof_frame *kprof_seeds_expire_site(struct kprof_shadow *shadow, struct kprof_frame *top,
					    unsigned long site)
{
	struct kprof_frame *seed;

	for (seed = shadow->frames + 1; seed <= top; seed++)
		if (seed->return_address == site)
			return seed - 1;
	return top;
}
