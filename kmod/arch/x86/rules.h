/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What ORC says about an address: how to get from a frame there to its caller.
 * The tables are not exported, so each rule is learnt by watching the kernel's
 * unwinder take one step.
 */
#ifndef KPROF_X86_RULES_H
#define KPROF_X86_RULES_H

#include <linux/types.h>

/* How to find the top of the frame: the stack pointer before the call. */
enum kprof_rule_kind {
	KPROF_RULE_UNKNOWN,	/* only the kernel's unwinder can say */
	KPROF_RULE_SP,		/* sp + offset */
	KPROF_RULE_BP,		/* bp + offset */
	KPROF_RULE_FRAMED,	/* the usual case of that: bp points at the saved bp and return address */
	KPROF_RULE_SWITCH,	/* *sp + offset, on another stack */
	KPROF_RULE_REALIGNED,	/* *(bp + offset) */
	KPROF_RULE_ENTRY,	/* a struct pt_regs lies at sp + offset */
	KPROF_RULE_END,
};

enum kprof_saved_bp {
	KPROF_BP_UNCHANGED,
	KPROF_BP_NEAR_TOP,	/* at the top of the frame + bp_offset */
	KPROF_BP_NEAR_BP,	/* at bp + bp_offset */
};

#define KPROF_FRAME_RECORD	16
/* Larger than any stack. */
#define KPROF_NOT_PLAIN	U16_MAX

struct kprof_rule {
	/* For an SP rule whose loads all lie inside the frame, its offset again. */
	u16 plain_size;
	s16 offset;
	s16 bp_offset;
	u8 kind;
	u8 saved_bp : 7;
	u8 interrupted : 1;	/* the next address is a PC, not a return address */
};

/* The made-up stack that rules are learnt on. Never written once created; both calls sleep. */
struct kprof_model_stack;

struct kprof_model_stack *kprof_model_stack_get(void);
void kprof_model_stack_put(void);

/* Any context. */
struct kprof_rule kprof_rule_learn(struct kprof_model_stack *stack, unsigned long address);

#endif
