// SPDX-License-Identifier: GPL-2.0
#include <linux/math64.h>
#include <linux/timekeeping.h>

#include "filter.h"
#include "latency.h"

static struct ftrace_ops latency_ops;
static bool attached;

/* A clock that stands still while the hook works for this task. Unlike cycles, it spans CPUs. */
static u64 task_clock_ns(const struct kprof_hook *hook, u64 paused_at)
{
	u64 now_ns = ktime_get_mono_fast_ns();
	u64 overhead = hook->shadow->overhead + kprof_hook_overhead(hook) +
		       kprof_arch_cycles() - paused_at;

	return now_ns - mul_u64_u32_div(overhead, NSEC_PER_MSEC, hook->cpu->capture->clock_khz);
}

static u64 bucket_of(u64 ns)
{
	unsigned int shift = max(fls64(ns) - KPROF_LATENCY_BITS - 1, 0);

	return (shift << KPROF_LATENCY_BITS) + (ns >> shift);
}

void kprof_latency_record(struct kprof_hook *hook, const struct kprof_frame *frame, u64 paused_at)
{
	s64 ns = task_clock_ns(hook, paused_at - hook->costs.callee) - frame->key;
	struct kprof_node *bucket;

	ns = max(ns, 0LL);
	bucket = kprof_tree_step(&hook->cpu->tree, frame->node, KPROF_PATH_LATENCY, bucket_of(ns));
	/* In a full tree, the call stays one that was counted and has no duration. */
	if (bucket->kind != KPROF_PATH_LATENCY)
		return;
	bucket->count++;
	bucket->weight = max(bucket->weight, ns);
}

static void on_entry(unsigned long function, unsigned long site, struct ftrace_ops *ops,
		     struct ftrace_regs *regs)
{
	unsigned long *slot = kprof_arch_return_slot(regs);
	unsigned long flags = kprof_arch_irq_save();
	struct kprof_hook *hook = raw_cpu_ptr(&kprof_hook);
	const struct kprof_frame *call = hook->top;

	if (!kprof_hook_is_closed(hook) && call < hook->limit && kprof_frame_slot(call) == slot &&
	    kprof_call_function(call->key) == function && !hook->cpu->calibrating) {
		/* All the way here from the main hook was overhead. */
		u64 since = hook->last;

		kprof_hook_pause(hook, since, slot);
		/* This callback is the last of ftrace's list, so the callee has no such share. */
		call[-1].node->weight -= hook->costs.shared_caller;
		kprof_hook_push_return(hook, KPROF_FRAME_LATENCY, slot, task_clock_ns(hook, since));
		kprof_hook_resume(hook, since);
	}
	kprof_arch_irq_restore(flags);
}

int kprof_latency_attach(const struct kprof_request *request)
{
	int err;

	if (!request->latency_count)
		return 0;
	latency_ops = (struct ftrace_ops){ .func = on_entry, .flags = FTRACE_OPS_FL_PERMANENT };
	err = kprof_filter_add_latency(&latency_ops, request) ?:
	      register_ftrace_function(&latency_ops);
	if (err)
		ftrace_free_filter(&latency_ops);
	attached = !err;
	return err;
}

void kprof_latency_detach(void)
{
	if (!attached)
		return;
	unregister_ftrace_function(&latency_ops);
	ftrace_free_filter(&latency_ops);
	attached = false;
}
