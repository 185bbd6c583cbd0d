// SPDX-License-Identifier: GPL-2.0
#include "hook.h"
#include "latency.h"
#include "pool.h"
#include "seed.h"
#include "tasks.h"

static unsigned long switches_of(const struct task_struct *task)
{
	return task->nvcsw + task->nivcsw;
}

/*
 * On a tail callee that we do not hook, function_graph runs alone, and newer
 * kernels let it read and write the slot with no lock that we could see. So a
 * task that it may be tracing is unhooked only where it has chosen to sleep.
 */
static bool may_be_graphed(const struct task_struct *task)
{
	return task->ret_stack;
}

static void leave_task(struct kprof_hook *hook, bool interrupted)
{
	struct kprof_shadow *shadow = hook->shadow;

	if (shadow) {
		if (unlikely(interrupted && may_be_graphed(shadow->task) &&
			     hook->cpu->capture->filtered))
			hook->cpu->calls.open += kprof_shadow_calls(shadow, hook->top);
		else
			hook->cpu->calls.open += kprof_shadow_unhook(shadow, hook->top);
		shadow->top = hook->top;
		shadow->overhead += kprof_hook_overhead(hook);
		shadow->switches = switches_of(shadow->task);
	}
	/* In this order for the sake of an unwinder in an NMI. */
	WRITE_ONCE(hook->shadow, NULL);
	WRITE_ONCE(hook->top, &hook->no_frame);
	hook->limit = &hook->no_frame;
	hook->closed |= KPROF_HOOK_OFF;
}

static void enter_task(struct kprof_hook *hook, struct task_struct *task)
{
	struct kprof_capture *capture = hook->cpu->capture;
	struct kprof_tree *tree = &hook->cpu->tree;
	struct kprof_shadow *shadow;

	if (!hook->cpu->calibrating && !kprof_scope_covers(&capture->scope, task))
		return;
	hook->closed &= ~KPROF_HOOK_OFF;
	shadow = kprof_pool_find(task) ?: kprof_pool_claim(task, &capture->grow_request);
	if (!shadow)
		return;

	if (!shadow->tree || shadow->switches != switches_of(task)) {
		shadow->tree = NULL;
		shadow->switches = switches_of(task);
		kprof_shadow_keep_armed(shadow);
		/* Seeds would bring in functions that --only has left out. */
		if (shadow->top == shadow->frames && !capture->narrowed && !hook->cpu->calibrating)
			kprof_seeds_plant(shadow);
	}
	if (shadow->tree != tree ||
	    (task->pid && !kprof_root_is_named(shadow->frames[0].node, task->comm)))
		kprof_shadow_intern(shadow, shadow->top, tree,
				    kprof_tree_task_root(tree, task, task->comm));

	shadow->overhead -= kprof_hook_overhead(hook);
	WRITE_ONCE(hook->top, shadow->top);
	WRITE_ONCE(hook->shadow, shadow);
	hook->limit = shadow->frames + KPROF_SHADOW_FRAMES - KPROF_SHADOW_RESERVE;
	hook->cpu->calls.open -= kprof_shadow_rehook(shadow, shadow->top);
}

static void pause_here(struct kprof_hook *hook, u64 now)
{
	if (hook->closed & KPROF_HOOK_OFF)
		hook->closed |= KPROF_HOOK_BUSY;
	else
		kprof_hook_pause(hook, now, &now);
}

/*
 * Interrupts are off. What @prev still calls before the stacks are switched
 * goes on the shadow stack of @next, and has returned by then.
 */
static void on_switch(void *unused, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	struct kprof_hook *hook = this_cpu_ptr(&kprof_hook);
	u64 now = kprof_arch_cycles();

	if (hook->cpu) {
		pause_here(hook, now);
		leave_task(hook, preempt);
	}
	if (unlikely(prev_state & TASK_DEAD)) {
		struct kprof_shadow *shadow = kprof_pool_find(prev);

		if (shadow)
			kprof_pool_release(shadow);
	} else if (unlikely(!preempt && may_be_graphed(prev))) {
		/* It may have left the capture still hooked, and would pin the module asleep. */
		struct kprof_shadow *shadow = kprof_pool_find(prev);

		if (shadow)
			kprof_shadow_unhook(shadow, shadow->top);
	}
	if (hook->cpu) {
		enter_task(hook, next);
		kprof_hook_resume(hook, now);
	}
}

/* Without this, a short program would run to its end under its parent's name. */
static void on_rename(void *unused, struct task_struct *task, const char *new_name)
{
	unsigned long flags = kprof_arch_irq_save();
	struct kprof_hook *hook = raw_cpu_ptr(&kprof_hook);

	if (hook->shadow && hook->shadow->task == task) {
		struct kprof_tree *tree = &hook->cpu->tree;
		u64 now = kprof_arch_cycles();
		char name[TASK_COMM_LEN];

		pause_here(hook, now);
		strscpy_pad(name, new_name, sizeof(name));
		kprof_shadow_intern(hook->shadow, hook->top, tree,
				    kprof_tree_task_root(tree, task, name));
		kprof_hook_resume(hook, now);
	}
	kprof_arch_irq_restore(flags);
}

void kprof_tasks_start_cpu(struct kprof_cpu *cpu)
{
	struct kprof_hook *hook = this_cpu_ptr(&kprof_hook);
	struct kprof_shadow *shadow = kprof_pool_find(current);
	u64 now = kprof_arch_cycles();

	if (shadow)
		shadow->tree = NULL;
	hook->closed |= KPROF_HOOK_BUSY;
	hook->cpu = cpu;
	hook->costs = cpu->costs;
	hook->crossing.key = 0;
	hook->no_frame.node = cpu->tree.cut_markers[KPROF_PATH_TASK];
	if (cpu->capture->timeline)
		kprof_timeline_start(hook, now);
	enter_task(hook, current);
	kprof_hook_resume(hook, now);
}

/*
 * Inside an ftrace callback, function_graph or a kretprobe may have read our
 * trampoline from a slot and not yet have put its own there. Unhooking that slot
 * would forget a frame that still returns to us. Callbacks are not preempted.
 */
bool kprof_tasks_may_stop_cpu(void)
{
	return !(current->trace_recursion & GENMASK(TRACE_INTERNAL_TRANSITION_BIT, TRACE_FTRACE_BIT));
}

void kprof_tasks_stop_cpu(struct kprof_cpu *cpu)
{
	struct kprof_hook *hook = this_cpu_ptr(&kprof_hook);

	pause_here(hook, kprof_arch_cycles());
	leave_task(hook, true);
	if (hook->timeline.next)
		kprof_timeline_stop(hook);
	cpu->calls.returns += hook->returns;
	hook->returns = 0;
	hook->cpu = NULL;
	hook->closed = KPROF_HOOK_OFF;
}

static struct kprof_probe probes[] = {
	{ "sched_switch", on_switch },
	{ "task_rename", on_rename },
};

int kprof_tasks_follow(void)
{
	unsigned int id;
	int err;

	for_each_possible_cpu(id) {
		struct kprof_hook *hook = per_cpu_ptr(&kprof_hook, id);

		hook->self = hook;
		hook->top = &hook->no_frame;
		hook->limit = &hook->no_frame;
	}

	err = kprof_probes_attach(probes, ARRAY_SIZE(probes));
	if (!err)
		kprof_unhookable_function = (unsigned long)probes[0].tracepoint->iterator;
	return err;
}

void kprof_tasks_unfollow(void)
{
	kprof_probes_detach(probes, ARRAY_SIZE(probes));
}
