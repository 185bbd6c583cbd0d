/* SPDX-License-Identifier: GPL-2.0 */
/* The sampling engine: interrupt sources (timer.c, pmu.c) feed kprof_sampler_record(). */
#ifndef KPROF_SAMPLER_H
#define KPROF_SAMPLER_H

#include "../capture.h"
#include "../unwind.h"
#include "timer.h"

#define KPROF_RECENT_BITS	13

/* One event on one CPU. */
struct kprof_source {
	struct kprof_cpu *cpu;
	struct kprof_event_counts counts;
	u8 index;
	bool is_timer;
	bool is_interrupt;		/* or else a software event, raised by a plain call */
	struct perf_event *counter;
	struct kprof_timer timer;
};

struct kprof_sampler {
	bool busy;			/* an NMI may arrive while a sample is being stored */
	struct kprof_node *last_root;
	struct kprof_source sources[KPROF_MAX_EVENTS];
	struct kprof_node *recent[1 << KPROF_RECENT_BITS];	/* by a hash of parent and key */
	struct kprof_chain chain;
	struct kprof_unwind_counts unwinds;
};

extern const struct kprof_engine kprof_sample_engine;

int kprof_sampler_check_armed(struct kprof_capture *capture, const struct kprof_request *request);
void kprof_sampler_record(struct kprof_source *source, struct pt_regs *regs, u64 period,
			  u64 time_ns);

#endif
