// SPDX-License-Identifier: GPL-2.0
#include <linux/glob.h>

#include "boundary.h"
#include "filter.h"
#include "nmi.h"

struct boundary {
	const char *glob;
	u8 starts_root;			/* a kind of path, or 0 */
	bool hooks_return;
	enum kprof_frame_role role;
	bool optional;			/* absent from some kernels or configurations */
	unsigned long function;		/* learnt when it is first called */
};

static struct boundary boundaries[] = {
	{ "irq_enter_rcu", KPROF_PATH_HARDIRQ },
	{ "irq_exit_rcu", 0, true, KPROF_FRAME_ENDS_ROOT },
	/* Before 6.9 and its backports this was __do_softirq(). */
	{ "handle_softirqs", KPROF_PATH_SOFTIRQ, true, KPROF_FRAME_ENDS_ROOT, true },
	{ "__do_softirq", KPROF_PATH_SOFTIRQ, true, KPROF_FRAME_ENDS_ROOT, true },
	/* Called on the way out of an interrupt, after irq_exit_rcu(). */
	{ "raw_irqentry_exit_cond_resched", KPROF_PATH_HARDIRQ, true, KPROF_FRAME_ENDS_ROOT, true },
	{ "__hrtimer_rearm_deferred", KPROF_PATH_HARDIRQ, true, KPROF_FRAME_ENDS_ROOT, true },
	{ "kprof_calibration_boundary*", 0, true, KPROF_FRAME_ENDS_ROOT },
	/* Prints the backtrace of a WARN or oops from the slots themselves. */
	{ "*show_trace_log_lvl*", 0, true, KPROF_FRAME_BACKTRACE, true },
};

/* ftrace selects by name but reports addresses. */
static const struct boundary *identify(unsigned long function)
{
	static DEFINE_PER_CPU(char, symbol[KSYM_SYMBOL_LEN]);
	struct boundary *boundary;
	char *name;

	for (boundary = boundaries; boundary < boundaries + ARRAY_SIZE(boundaries); boundary++)
		if (READ_ONCE(boundary->function) == function)
			return boundary;

	name = this_cpu_ptr(symbol);
	sprint_symbol_no_offset(name, function);
	for (boundary = boundaries; boundary < boundaries + ARRAY_SIZE(boundaries); boundary++) {
		if (glob_match(boundary->glob, name)) {
			WRITE_ONCE(boundary->function, function);
			return boundary;
		}
	}
	return NULL;
}

static void cross(struct kprof_hook *hook, const struct boundary *boundary, unsigned long *slot,
		  u64 key)
{
	if (boundary->starts_root)
		kprof_hook_push_root(hook, boundary->starts_root);
	if (boundary->role == KPROF_FRAME_BACKTRACE)
		kprof_shadow_unhook(hook->shadow, hook->top);
	if (boundary->hooks_return)
		kprof_hook_push_return(hook, boundary->role, slot, key);
}

static void on_entry(unsigned long function, unsigned long site, struct ftrace_ops *ops,
		     struct ftrace_regs *regs)
{
	unsigned long *slot = kprof_arch_return_slot(regs);
	unsigned long flags = kprof_arch_irq_save();
	struct kprof_hook *hook = raw_cpu_ptr(&kprof_hook);

	/* Of these functions, an NMI calls only the one that prints. */
	if (in_nmi()) {
		kprof_nmi_unhook(hook, slot, site);
	} else if (!kprof_hook_is_closed(hook) && kprof_hook_has_reserve(hook)) {
		u64 now = kprof_arch_cycles();
		u64 key = kprof_call_key(site, function);
		const struct boundary *boundary;

		kprof_hook_pause(hook, now - hook->costs.caller, slot);
		hook->crossing = (struct kprof_crossing){ key, hook->top->node, &kprof_no_node };
		boundary = identify(function);
		if (boundary)
			cross(hook, boundary, slot, key);
		kprof_hook_resume(hook, now);
		hook->guess = &hook->crossing.guess;
	}
	kprof_arch_irq_restore(flags);
}

static struct ftrace_ops boundary_ops = {
	.func = on_entry,
	.flags = FTRACE_OPS_FL_PERMANENT,
};

/* Each glob costs ftrace a pass over all symbols, so the filter is kept between captures. */
static int select_functions(void)
{
	static bool selected;
	unsigned int i;

	for (i = 0; !selected && i < ARRAY_SIZE(boundaries); i++) {
		int err = kprof_filter_apply(&boundary_ops, ftrace_set_filter, "%s",
					     boundaries[i].glob);

		if (err && !(err == -EINVAL && boundaries[i].optional))
			return err;
	}
	selected = true;
	return 0;
}

/* After the main hook: ftrace calls the newest first, and a root must come before its calls. */
int kprof_boundary_attach(void)
{
	return select_functions() ?: register_ftrace_function(&boundary_ops);
}

void kprof_boundary_detach(void)
{
	unregister_ftrace_function(&boundary_ops);
}

void kprof_boundary_exit(void)
{
	ftrace_free_filter(&boundary_ops);
}
