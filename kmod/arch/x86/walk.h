/* SPDX-License-Identifier: GPL-2.0 */
/* One checked step up the stack by a rule, for unwind.c and trails.c. */
#ifndef KPROF_X86_WALK_H
#define KPROF_X86_WALK_H

#include "unwinder.h"

struct walk {
	unsigned long sp;
	unsigned long bp;
	unsigned long low;	/* the stack that sp is on */
	unsigned long high;
};

static __always_inline unsigned long peek(unsigned long address)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)address);
}

static __always_inline bool holds(const struct walk *walk, unsigned long address, size_t size)
{
	return address >= walk->low && address <= walk->high - size;
}

static __always_inline bool load(const struct walk *walk, unsigned long address,
				 unsigned long *value)
{
	if (unlikely(!holds(walk, address, sizeof(long))))
		return false;
	*value = peek(address);
	return true;
}

static __always_inline void enter_task_stack(struct walk *walk)
{
	walk->low = (unsigned long)task_stack_page(current);
	walk->high = walk->low + THREAD_SIZE;
}

/* Fails unless @regs are real, and on the task's stack or on @irq_stack. */
static __always_inline bool begin(struct walk *walk, const struct pt_regs *regs,
				  const struct stack_info *irq_stack)
{
	if (!kprof_regs_are_real(regs))
		return false;
	walk->sp = regs->sp;
	walk->bp = regs->bp;
	enter_task_stack(walk);
	if (likely(walk->sp - walk->low <= THREAD_SIZE))
		return true;
	walk->low = (unsigned long)irq_stack->begin;
	walk->high = (unsigned long)irq_stack->end;
	return walk->low && holds(walk, walk->sp, 0);
}

static __always_inline bool find_top(const struct walk *walk, const struct kprof_rule *rule,
				     unsigned long *top)
{
	switch (rule->kind) {
	case KPROF_RULE_SP:
	case KPROF_RULE_ENTRY:
		*top = walk->sp + rule->offset;
		return true;
	case KPROF_RULE_BP:
	case KPROF_RULE_FRAMED:
		*top = walk->bp + rule->offset;
		return true;
	case KPROF_RULE_SWITCH:
		if (!load(walk, walk->sp, top))
			return false;
		*top += rule->offset;
		return true;
	case KPROF_RULE_REALIGNED:
		return load(walk, walk->bp + rule->offset, top);
	default:
		return false;
	}
}

enum step { STEPPED, FINISHED, UNSURE };

/* The usual ends of a chain: the start of a kernel thread, and the entry from user mode. */
static __always_inline bool is_last(const struct walk *walk, const struct kprof_rule *rule)
{
	struct pt_regs *outermost = (struct pt_regs *)(walk->high - TOP_OF_KERNEL_STACK_PADDING) - 1;

	if (rule->kind != KPROF_RULE_ENTRY)
		return rule->kind == KPROF_RULE_END;
	return walk->sp + rule->offset == (unsigned long)outermost && user_mode(outermost);
}

/* For a frame that is neither plain nor the last. */
static __always_inline enum step step_oddly(struct walk *walk, const struct kprof_rule *rule,
					    bool in_interrupt, unsigned long *address)
{
	unsigned long top, old_bp = walk->bp;

	if (likely(rule->kind == KPROF_RULE_FRAMED && old_bp >= walk->sp &&
		   old_bp <= walk->high - KPROF_FRAME_RECORD)) {
		walk->bp = peek(old_bp);
		*address = peek(old_bp + sizeof(long));
		walk->sp = old_bp + KPROF_FRAME_RECORD;
		return STEPPED;
	}
	if (!find_top(walk, rule, &top))
		return UNSURE;
	if (rule->saved_bp == KPROF_BP_NEAR_BP && !load(walk, old_bp + rule->bp_offset, &walk->bp))
		return UNSURE;

	if (rule->kind == KPROF_RULE_ENTRY) {
		struct pt_regs *regs = (struct pt_regs *)top;

		if (!holds(walk, top, sizeof(*regs)))
			return UNSURE;
		if (in_interrupt || user_mode(regs))
			return FINISHED;
		if (regs->sp <= walk->sp)
			return UNSURE;
		*address = regs->ip;
		walk->sp = regs->sp;
	} else {
		if (!holds(walk, top - sizeof(long), sizeof(long))) {
			enter_task_stack(walk);
			if (in_interrupt && holds(walk, top - sizeof(long), sizeof(long)))
				return FINISHED;
		} else if (top <= walk->sp) {
			return UNSURE;
		}
		if (!load(walk, top - sizeof(long), address))
			return UNSURE;
		walk->sp = top;
	}
	if (rule->saved_bp == KPROF_BP_NEAR_TOP && !load(walk, top + rule->bp_offset, &walk->bp))
		return UNSURE;
	*address += rule->interrupted;
	return STEPPED;
}

static __always_inline enum step step(struct walk *walk, const struct kprof_rule *rule,
				      bool in_interrupt, unsigned long *address)
{
	unsigned long top = walk->sp + rule->plain_size;

	/* Nearly every frame has a fixed size, and bp, if it is saved at all, inside it. */
	if (unlikely(top > walk->high))
		return is_last(walk, rule) ? FINISHED : step_oddly(walk, rule, in_interrupt, address);
	if (rule->saved_bp)
		walk->bp = peek(top + rule->bp_offset);
	*address = peek(top - sizeof(long));
	walk->sp = top;
	return STEPPED;
}

#endif
