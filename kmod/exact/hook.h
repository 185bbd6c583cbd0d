/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hook's state on one CPU. It changes only on that CPU with interrupts
 * off, and NMIs are not hooked, so it needs no lock.
 *
 * Each event bills the cycles since the one before to the node on top. The
 * fast paths have a fixed cost, which calibration finds. Everything else runs
 * between kprof_hook_pause() and kprof_hook_resume(), off the clock.
 */
#ifndef KPROF_HOOK_H
#define KPROF_HOOK_H

#include <linux/percpu.h>

#include "../arch/x86/hook.h"
#include "shadow.h"
#include "timeline.h"

/* Reasons to ignore function entries. */
#define KPROF_HOOK_OFF		BIT(0)	/* no capture here, or the task is out of its scope */
#define KPROF_HOOK_BUSY		BIT(1)	/* a slow path is running, and may call traceable code */

/* A call that boundary.c has seen, and that the main hook may be about to. */
struct kprof_crossing {
	u64 key;
	struct kprof_node *from;
	struct kprof_node *guess;	/* a wrong one, to lead that call to the slow path */
};

struct kprof_hook {
	struct kprof_frame *top;
	struct kprof_frame *limit;	/* no call is hooked while top is at or above it */
	struct kprof_node **guess;	/* leads to a child of top->node, or to kprof_no_node */
	u64 last;
	u64 returns;
	struct kprof_costs costs;
	u32 closed;
	struct kprof_hook *self;	/* a load is shorter than adding the CPU's offset */
	struct kprof_timeline timeline;

	struct kprof_cpu *cpu;		/* NULL while this CPU is not capturing */
	struct kprof_shadow *shadow;	/* NULL while OFF, or if the pool ran out */
	struct kprof_crossing crossing;
	struct kprof_frame no_frame;	/* top, whenever there is no shadow */
};

DECLARE_PER_CPU(struct kprof_hook, kprof_hook);

/* Entered by the sched_switch tracepoint on one task and left on another. */
extern unsigned long kprof_unhookable_function;

void kprof_hook_entry(unsigned long function, unsigned long site, struct ftrace_ops *ops,
		      struct ftrace_regs *regs);
void kprof_hook_entry_on_timeline(unsigned long function, unsigned long site,
				  struct ftrace_ops *ops, struct ftrace_regs *regs);
asmlinkage void kprof_hook_return(unsigned long *slot);

void kprof_hook_pause(struct kprof_hook *hook, u64 now, const void *stack_position);
void kprof_hook_resume(struct kprof_hook *hook, u64 paused_at);
void kprof_hook_push_root(struct kprof_hook *hook, u8 kind);
void kprof_hook_push_return(struct kprof_hook *hook, enum kprof_frame_role role,
			    unsigned long *slot, u64 key);

static __always_inline struct kprof_hook *kprof_hook_here(void)
{
	return raw_cpu_read(kprof_hook.self);
}

static __always_inline bool kprof_hook_is_closed(const struct kprof_hook *hook)
{
	u32 reasons = hook->closed | (preempt_count() & NMI_MASK);

	/* Only the task itself changes its pause, so a plain load will do. */
	return reasons | (u32)current->tracing_graph_pause.counter;
}

/* Whether there is room for a ROOT and a frame on top of it. */
static inline bool kprof_hook_has_reserve(const struct kprof_hook *hook)
{
	return hook->shadow && hook->top + 2 < hook->shadow->frames + KPROF_SHADOW_FRAMES;
}

#endif
