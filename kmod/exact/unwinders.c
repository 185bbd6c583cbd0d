// SPDX-License-Identifier: GPL-2.0
#include "nmi.h"
#include "pool.h"
#include "unwinders.h"

/*
 * Takes the site that ftrace reported, because the saved return address may be
 * another tracer's trampoline, and the outermost frame, because only the first
 * of a run of tail calls has a real caller.
 */
static unsigned long find_site(const struct kprof_shadow *shadow, const struct kprof_frame *top,
			       const unsigned long *slot)
{
	const struct kprof_frame *frame;

	if (!kprof_shadow_holds(shadow, top))
		return 0;
	for (frame = shadow->frames + 1; frame <= top; frame++)
		if (kprof_frame_slot(frame) == slot && kprof_frame_has_hook(frame))
			return kprof_call_site(frame->key);
	return 0;
}

/* Any context. Runs as an unwinder is about to use state->ip. */
static void on_entry(unsigned long function, unsigned long site, struct ftrace_ops *ops,
		     struct ftrace_regs *regs)
{
	struct unwind_state *state = (void *)ftrace_regs_get_argument(regs, 0);
	const struct kprof_shadow *shadow;
	unsigned long flags, address = 0;
	const struct kprof_hook *hook;
	const unsigned long *slot;

	if (!kprof_is_return_trampoline(state->ip))
		return;

	slot = kprof_arch_unwind_slot(state);
	flags = kprof_arch_irq_save();
	hook = raw_cpu_ptr(&kprof_hook);
	shadow = READ_ONCE(hook->shadow);
	if (shadow)
		address = find_site(shadow, READ_ONCE(hook->top), slot) ?: kprof_nmi_site(slot);
	shadow = address ? NULL : kprof_pool_find(state->task);
	if (shadow)
		address = find_site(shadow, READ_ONCE(shadow->top), slot);
	kprof_arch_irq_restore(flags);

	if (address)
		state->ip = address;
}

static struct ftrace_ops unwinder_ops;

int kprof_unwinders_attach(void)
{
	unsigned long functions[] = {
		(unsigned long)unwind_next_frame,
		(unsigned long)unwind_get_return_address,
	};
	int err;

	unwinder_ops = (struct ftrace_ops){ .func = on_entry, .flags = FTRACE_OPS_FL_PERMANENT };
	err = ftrace_set_filter_ips(&unwinder_ops, functions, ARRAY_SIZE(functions), 0, 0) ?:
	      register_ftrace_function(&unwinder_ops);
	if (err)
		ftrace_free_filter(&unwinder_ops);
	return err;
}

void kprof_unwinders_detach(void)
{
	unregister_ftrace_function(&unwinder_ops);
	ftrace_free_filter(&unwinder_ops);
}
