/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writes the records of struct kprof_timeline_row, on the hook's CPU with
 * interrupts off. While the ring is full they go to a spare row, so that a call
 * still costs what calibration found.
 */
#ifndef KPROF_TIMELINE_H
#define KPROF_TIMELINE_H

#include "../capture.h"

struct kprof_hook;

struct kprof_timeline {
	u8 *next;			/* NULL unless a timeline is being kept */
	u8 *limit;			/* below it, there is room for any one event */
	struct kprof_timeline_row *row;
	u64 clock;			/* the cycle that slow paths have written up to */
	u64 returns_before_row;
	struct kprof_timeline_context context;
};

void kprof_timeline_start(struct kprof_hook *hook, u64 now);
void kprof_timeline_stop(struct kprof_hook *hook);

/*
 * For slow paths, which begin at hook->last. Any of the first two, in the order
 * of the events, and then the third: the hook's own time, up to the result.
 */
void kprof_timeline_enter(struct kprof_hook *hook, const struct kprof_node *node, u64 now);
void kprof_timeline_return(struct kprof_hook *hook, u64 now);
u64 kprof_timeline_resume(struct kprof_hook *hook, u64 paused_at);

static __always_inline bool kprof_timeline_fits(const struct kprof_timeline *timeline, u64 cycles)
{
	return timeline->next < timeline->limit && cycles <= KPROF_RECORD_MAX_CYCLES;
}

static __always_inline void kprof_timeline_put(struct kprof_timeline *timeline,
					       enum kprof_record_type type, u64 value)
{
	u8 *next = timeline->next;

	*(u16 *)next = value << KPROF_RECORD_TYPE_BITS | type;
	timeline->next = next + sizeof(u16);
}

static __always_inline void kprof_timeline_put_entry(struct kprof_timeline *timeline, u64 cycles,
						     const struct kprof_node *node)
{
	u8 *next = timeline->next;

	*(u16 *)next = cycles << KPROF_RECORD_TYPE_BITS | KPROF_RECORD_ENTRY;
	*(u32 *)(next + sizeof(u16)) = node->id;
	timeline->next = next + sizeof(u16) + KPROF_RECORD_PATH_BYTES;
}

#endif
