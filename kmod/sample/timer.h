/* SPDX-License-Identifier: GPL-2.0 */
/* The source of samples that needs no PMU: a pinned high-resolution timer. */
#ifndef KPROF_TIMER_H
#define KPROF_TIMER_H

#include <linux/hrtimer.h>

struct kprof_source;

struct kprof_timer {
	struct hrtimer hrtimer;
	u64 asked_ns;
	u64 period_ns;		/* longer than asked while backing off */
	u64 last_ns;
	u64 least_delay_ns;	/* from expiry to handler, since the last review */
	u64 handler_ns;		/* a moving average */
	u32 random;
	unsigned int busy_samples;	/* that hit a task, since the last review */
	unsigned int until_review;
};

void kprof_timer_init(struct kprof_source *source);
/* On the source's CPU, with interrupts off. */
void kprof_timer_start(struct kprof_source *source);
void kprof_timer_stop(struct kprof_source *source);

#endif
