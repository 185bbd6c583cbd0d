/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Durations of chosen calls, sleep included. These functions have a second
 * ftrace callback, which hooks their return once more, so that no other call
 * pays for it. The histogram is the children of the call's node.
 */
#ifndef KPROF_LATENCY_H
#define KPROF_LATENCY_H

#include "hook.h"

/* Before the main hook: ftrace calls the newest first, and the call's frame must come first. */
int kprof_latency_attach(const struct kprof_request *request);
void kprof_latency_detach(void);
/* The hook is paused, since @paused_at. */
void kprof_latency_record(struct kprof_hook *hook, const struct kprof_frame *frame, u64 paused_at);

/* What the hook has cost on this CPU. Only differences within one run of a task have meaning. */
static inline u64 kprof_hook_overhead(const struct kprof_hook *hook)
{
	return hook->returns * hook->cpu->calls.cost_cycles + hook->cpu->calls.slow_cycles;
}

#endif
