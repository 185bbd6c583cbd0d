/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Shadow stacks: each task's open calls, with the return addresses that the
 * trampoline has taken the place of.
 *
 *	   kernel stack                   shadow stack
 *	|      ...       |            | ROOT  task name               |
 *	|   trampoline   | <-- slot --| CALL  return address, node    |
 *	|      ...       |            |                               |
 *	|   trampoline   | <-- slot --| CALL  return address, node    | top
 *
 * A tail call shares its caller's slot, so its return address is the
 * trampoline and the trampoline runs once for each of the two.
 *
 * Only a running task has hooked slots; the scheduler puts the real addresses
 * back. The exception is a slot that a kretprobe or function_graph has hooked
 * on top of ours, or may be about to: that frame stays armed, if need be
 * beyond the capture.
 */
#ifndef KPROF_SHADOW_H
#define KPROF_SHADOW_H

#include <linux/list_nulls.h>
#include <linux/llist.h>

#include "exact.h"

enum kprof_frame_role {
	KPROF_FRAME_CALL,
	/* These four hook a return without timing a call. */
	KPROF_FRAME_ORPHAN,	/* still armed from an earlier stretch of profiling */
	KPROF_FRAME_ENDS_ROOT,	/* its return also pops the ROOT under it */
	KPROF_FRAME_BACKTRACE,	/* the frames under it are restored until it returns */
	KPROF_FRAME_LATENCY,	/* on top of its CALL; key is the time of entry */
	/* These two hook nothing. */
	KPROF_FRAME_ROOT,	/* starts the path of a task or interrupt; key is its kind */
	KPROF_FRAME_SEED,	/* was entered before the capture; key is an address in it */
};

/* Tags in kprof_frame.slot. Any one sends the frame's return down the slow path. */
#define KPROF_SLOT_HAS_ROLE	1UL	/* without it, the role is CALL and is not stored */
#define KPROF_SLOT_RESTORED	2UL	/* the slot holds return_address again */
#define KPROF_SLOT_TIMELINE	4UL	/* spares the fast path a test for --timeline */

struct kprof_frame {
	unsigned long slot;
	unsigned long return_address;
	u64 key;
	struct kprof_node *node;	/* billed while this frame is on top */
	enum kprof_frame_role role;
};

#define KPROF_SHADOW_FRAMES	200
/* Frames that ordinary calls leave free, so that an interrupt always gets its own root. */
#define KPROF_SHADOW_RESERVE	12

struct kprof_shadow {
	struct hlist_nulls_node link;
	struct llist_node pool_link;
	struct task_struct *task;
	u64 overhead;	/* cycles spent on the task; while it runs, less its CPU's own figure */
	/* The rest describes a task that is off its CPU. */
	struct kprof_frame *top;
	struct kprof_tree *tree;	/* that the nodes are in; NULL if the frames are stale */
	unsigned long switches;		/* to notice that the task has run unseen */
	struct kprof_frame frames[KPROF_SHADOW_FRAMES];
};

static inline unsigned long *kprof_frame_slot(const struct kprof_frame *frame)
{
	return (unsigned long *)ALIGN_DOWN(frame->slot, sizeof(long));
}

static inline enum kprof_frame_role kprof_frame_role(const struct kprof_frame *frame)
{
	return frame->slot & KPROF_SLOT_HAS_ROLE ? frame->role : KPROF_FRAME_CALL;
}

static inline bool kprof_frame_has_hook(const struct kprof_frame *frame)
{
	return kprof_frame_role(frame) < KPROF_FRAME_ROOT;
}

/* An armed frame's function will return into the trampoline. */
static inline bool kprof_frame_is_armed(const struct kprof_frame *frame)
{
	return kprof_frame_has_hook(frame) && !(frame->slot & KPROF_SLOT_RESTORED);
}

/* An NMI may find the hook's top and its shadow stack from different tasks. */
static inline bool kprof_shadow_holds(const struct kprof_shadow *shadow,
				      const struct kprof_frame *frame)
{
	return (unsigned long)(frame - shadow->frames) < KPROF_SHADOW_FRAMES;
}

/* These three return the number of calls among the frames. */
unsigned int kprof_shadow_calls(const struct kprof_shadow *shadow, const struct kprof_frame *top);
unsigned int kprof_shadow_unhook(struct kprof_shadow *shadow, struct kprof_frame *top);
unsigned int kprof_shadow_rehook(struct kprof_shadow *shadow, struct kprof_frame *top);
struct kprof_frame *kprof_shadow_find_armed(struct kprof_shadow *shadow, struct kprof_frame *top,
					    const unsigned long *slot);
void kprof_shadow_keep_armed(struct kprof_shadow *shadow);
void kprof_shadow_intern(struct kprof_shadow *shadow, struct kprof_frame *top,
			 struct kprof_tree *tree, struct kprof_node *root);

#endif
