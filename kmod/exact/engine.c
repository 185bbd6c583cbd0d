// SPDX-License-Identifier: GPL-2.0
/* The exact engine: reads the cycle clock at every function entry and return. */
#include "../leave.h"
#include "boundary.h"
#include "calibrate.h"
#include "filter.h"
#include "hook.h"
#include "latency.h"
#include "pool.h"
#include "returns.h"
#include "tasks.h"

static struct ftrace_ops entry_ops;

static void unhook(void)
{
	/* The main hook first, since it is the one that slows the machine. */
	unregister_ftrace_function(&entry_ops);
	ftrace_free_filter(&entry_ops);
	kprof_latency_detach();
	kprof_boundary_detach();
	/* By now, tasks that were preempted in the return trampoline have left it. */
	kprof_returns_put();
}

static int exact_attach(struct kprof_capture *capture, const struct kprof_request *request)
{
	int err;

	if (cpu_feature_enabled(X86_FEATURE_XENPV))
		return kprof_refuse(request->extack, NULL, -EOPNOTSUPP,
				    "the exact engine cannot run in a Xen PV guest; use --hz 100k or less");
	err = kprof_leave_check(request->extack);
	if (err)
		return err;
	capture->clock_khz = tsc_khz;
	if (!capture->clock_khz)
		return kprof_refuse(request->extack, NULL, -EOPNOTSUPP,
				    "the exact engine needs a calibrated TSC; use --hz 100k or less");

	/* Permanent: switching ftrace off by sysctl would silently empty the profile. */
	entry_ops = (struct ftrace_ops){
		.func = capture->timeline ? kprof_hook_entry_on_timeline : kprof_hook_entry,
		.flags = FTRACE_OPS_FL_PERMANENT,
	};
	err = kprof_filter_select(&entry_ops, request) ?: kprof_latency_attach(request);
	if (err)
		goto free_filter;
	err = kprof_returns_get();
	if (err)
		goto explain;
	err = register_ftrace_function(&entry_ops);
	if (err)
		goto put_returns;
	err = kprof_boundary_attach();
	if (err)
		goto unregister;
	return 0;

unregister:
	unregister_ftrace_function(&entry_ops);
put_returns:
	kprof_returns_put();
explain:
	if (err != -ENOMEM)
		NL_SET_ERR_MSG(request->extack,
			       "ftrace refused the exact engine; is the sysctl kernel.ftrace_enabled 1?");
free_filter:
	kprof_latency_detach();
	ftrace_free_filter(&entry_ops);
	return err;
}

static void exact_detach(struct kprof_capture *capture)
{
	kprof_leave_ftrace(unhook);
}

static void exact_cpu_report(struct kprof_cpu *cpu, struct kprof_cpu_row *row)
{
	u32 size = kprof_tree_size(&cpu->tree), id;

	row->calls = cpu->calls;
	if (READ_ONCE(cpu->running))
		row->calls.returns += READ_ONCE(per_cpu(kprof_hook, cpu->id).returns);
	for (id = 0; id < size; id++) {
		const struct kprof_node *node = kprof_tree_node(&cpu->tree, id);

		if (node->kind == KPROF_PATH_SAMPLE || node->kind == KPROF_PATH_LATENCY)
			continue;
		row->calls.entries += READ_ONCE(node->count);
		if (node->kind >= KPROF_PATH_CALL && node->root_kind != KPROF_PATH_IDLE)
			row->calls.kernel_cycles += READ_ONCE(node->weight);
	}
}

const struct kprof_engine kprof_exact_engine = {
	.attach = exact_attach,
	.cpu_arm = kprof_calibrate,
	.cpu_start = kprof_tasks_start_cpu,
	.cpu_may_stop = kprof_tasks_may_stop_cpu,
	.cpu_stop = kprof_tasks_stop_cpu,
	.cpu_report = exact_cpu_report,
	.replenish = kprof_pool_replenish,
	.detach = exact_detach,
};

/*
 * The path that a sample at @pc belongs to, or NULL if it landed in the hook.
 * With @in_own_interrupt, the top of the path is the interrupt that took it.
 */
struct kprof_node *kprof_exact_interrupted_path(unsigned long pc, bool in_own_interrupt)
{
	const struct kprof_hook *hook = this_cpu_ptr(&kprof_hook);
	const struct kprof_frame *frame = hook->top;

	if (hook->closed || within_module(pc, THIS_MODULE) ||
	    pc - entry_ops.trampoline < entry_ops.trampoline_size)
		return NULL;
	if (in_own_interrupt && hook->shadow) {
		while (kprof_frame_role(frame) != KPROF_FRAME_ROOT)
			frame--;
		if (frame > hook->shadow->frames)
			frame--;
	}
	return frame->node;
}

void kprof_exact_exit(void)
{
	kprof_returns_exit();
	kprof_boundary_exit();
}
