// SPDX-License-Identifier: GPL-2.0
/* Function entry and return. */
#include "hook.h"
#include "latency.h"
#include "nmi.h"
#include "pool.h"
#include "seed.h"

DEFINE_PER_CPU_ALIGNED(struct kprof_hook, kprof_hook) = { .closed = KPROF_HOOK_OFF };
unsigned long kprof_unhookable_function __read_mostly;

/* Bills the time up to @now. @stack_position tells which seeds the task has returned from. */
void kprof_hook_pause(struct kprof_hook *hook, u64 now, const void *stack_position)
{
	hook->closed |= KPROF_HOOK_BUSY;
	barrier();
	if (kprof_frame_role(hook->top) == KPROF_FRAME_SEED)
		hook->top = kprof_seeds_expire(hook->shadow, hook->top, stack_position);
	hook->top->node->weight += now - hook->last;
}

static __always_inline void restart_clock(struct kprof_hook *hook, u64 paused_at)
{
	hook->last = hook->timeline.next ? kprof_timeline_resume(hook, paused_at) :
					   kprof_arch_cycles();
	barrier();
	hook->closed &= ~KPROF_HOOK_BUSY;
	hook->cpu->calls.slow_cycles += hook->last - paused_at;
}

void kprof_hook_resume(struct kprof_hook *hook, u64 paused_at)
{
	hook->guess = &hook->top->node->first_callee;
	restart_clock(hook, paused_at);
}

/* @frame is the one above the top. */
static __always_inline struct kprof_frame *push(struct kprof_hook *hook, struct kprof_frame *frame,
						unsigned long *slot, u64 key,
						struct kprof_node *node, bool timeline)
{
	frame->slot = (unsigned long)slot + (timeline ? KPROF_SLOT_TIMELINE : 0);
	frame->return_address = *slot;
	frame->key = key;
	frame->node = node;
	/* An NMI may unwind at any point, and must find the frame of a hooked slot. */
	barrier();
	WRITE_ONCE(hook->top, frame);
	WRITE_ONCE(*slot, (unsigned long)kprof_return_trampoline);
	return frame;
}

static void set_role(struct kprof_frame *frame, enum kprof_frame_role role)
{
	frame->role = role;
	barrier();
	frame->slot |= KPROF_SLOT_HAS_ROLE;
}

void kprof_hook_push_return(struct kprof_hook *hook, enum kprof_frame_role role,
			    unsigned long *slot, u64 key)
{
	set_role(push(hook, hook->top + 1, slot, key, hook->top->node, false), role);
}

void kprof_hook_push_root(struct kprof_hook *hook, u8 kind)
{
	hook->top[1] = (struct kprof_frame){
		.slot = KPROF_SLOT_HAS_ROLE,
		.role = KPROF_FRAME_ROOT,
		.key = kind,
		.node = kprof_tree_root(&hook->cpu->tree, kind),
	};
	barrier();
	hook->top++;
	hook->guess = &hook->top->node->first_callee;
}

static bool is_interrupt_root(const struct kprof_hook *hook)
{
	return kprof_frame_role(hook->top) == KPROF_FRAME_ROOT && hook->shadow &&
	       hook->top > hook->shadow->frames;
}

/*
 * Brings the path in line with the context where boundary.c has no say: the
 * lightest interrupts skip irq_enter_rcu(), and irq_exit() is not
 * irq_exit_rcu(). Neither can be guessed right, so both arrive here.
 */
static void follow_context(struct kprof_hook *hook, unsigned long *slot, u64 key)
{
	bool on_hardirq_path = hook->top->node->root_kind == KPROF_PATH_HARDIRQ;

	if (in_hardirq() && !on_hardirq_path && kprof_hook_has_reserve(hook)) {
		kprof_hook_push_root(hook, KPROF_PATH_HARDIRQ);
		kprof_hook_push_return(hook, KPROF_FRAME_ENDS_ROOT, slot, key);
	} else if (!in_hardirq() && is_interrupt_root(hook) && !irqs_disabled()) {
		hook->top--;
		hook->guess = &hook->top->node->first_callee;
	}
}

static noinline void enter_slowly(struct kprof_hook *hook, unsigned long *slot, u64 key, u64 now,
				  unsigned long flags)
{
	struct kprof_cpu *cpu = hook->cpu;
	struct kprof_node *parent, *node;
	struct kprof_frame *top = hook->top;
	s64 caller_cost = hook->costs.caller, callee_cost = hook->costs.after_slow_path;

	hook->closed |= KPROF_HOOK_BUSY;
	if (unlikely(key == hook->crossing.key)) {
		hook->crossing.key = 0;
		hook->crossing.from->weight -= hook->costs.shared_caller;
		callee_cost += hook->costs.shared_callee;
		/* All the way here from boundary.c was overhead. */
		caller_cost = 0;
		now = hook->last;
	}
	if (kprof_frame_role(top) == KPROF_FRAME_SEED)
		hook->top = kprof_seeds_expire_site(hook->shadow, top, kprof_call_site(key));
	kprof_hook_pause(hook, now - caller_cost, slot);
	if (hook->top != top)
		hook->guess = &hook->top->node->first_callee;
	if (kprof_call_function(key) - kprof_unhookable_function <= KPROF_ARCH_MAX_FENTRY_OFFSET)
		goto unhooked;
	follow_context(hook, slot, key);

	parent = hook->top->node;
	node = kprof_tree_step(&cpu->tree, parent, KPROF_PATH_CALL, key);
	node->count++;
	cpu->tree.cut += node->cut;
	if (hook->top >= hook->limit) {
		cpu->calls.missed++;
		goto unhooked;
	}

	if (hook->timeline.next)
		kprof_timeline_enter(hook, node, now);
	top = push(hook, hook->top + 1, slot, key, node, hook->timeline.next);
	/* Calls from a seed must keep coming here, to check that it still stands. */
	if (node->cut)
		set_role(top, KPROF_FRAME_CALL);
	else if (parent->kind != KPROF_PATH_FRAME)
		*hook->guess = node;
	hook->guess = &node->first_callee;
	node->weight -= callee_cost;
unhooked:
	restart_clock(hook, now);
	kprof_arch_irq_restore(flags);
}

static __always_inline void enter(unsigned long function, unsigned long site,
				  struct ftrace_regs *regs, bool timeline)
{
	unsigned long *slot = kprof_arch_return_slot(regs);
	unsigned long flags = kprof_arch_irq_save();
	struct kprof_hook *hook = kprof_hook_here();
	u64 key = kprof_call_key(site, function), now, cycles;
	struct kprof_frame *top;
	struct kprof_node *node;

	if (unlikely(kprof_hook_is_closed(hook)))
		goto out;

	now = kprof_arch_cycles();
	node = *hook->guess;
	top = hook->top;
	cycles = now - hook->last;
	/* Or the compiler regroups the sums, and spends four more instructions on them. */
	OPTIMIZER_HIDE_VAR(cycles);
	if (unlikely(node->key != key || top >= hook->limit ||
		     (timeline && !kprof_timeline_fits(&hook->timeline, cycles)))) {
		enter_slowly(hook, slot, key, now, flags);
		return;
	}

	if (timeline)
		kprof_timeline_put_entry(&hook->timeline, cycles, node);
	hook->last = now;
	top->node->weight += cycles - hook->costs.caller;
	hook->guess = &node->first_callee;
	node->count++;
	push(hook, top + 1, slot, key, node, timeline);
out:
	kprof_arch_irq_restore(flags);
}

void kprof_hook_entry(unsigned long function, unsigned long site, struct ftrace_ops *ops,
		      struct ftrace_regs *regs)
{
	enter(function, site, regs, false);
}

void kprof_hook_entry_on_timeline(unsigned long function, unsigned long site,
				  struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	enter(function, site, regs, true);
}

static void pop(struct kprof_hook *hook, struct kprof_frame *frame, unsigned long *slot)
{
	/* In this order for the sake of an unwinder in an NMI. */
	WRITE_ONCE(*slot, frame->return_address);
	WRITE_ONCE(hook->top, frame - 1);
}

static void end_slice(struct kprof_hook *hook, u64 now)
{
	if (hook->timeline.next && kprof_frame_role(hook->top) == KPROF_FRAME_CALL)
		kprof_timeline_return(hook, now);
}

static bool return_on_the_clock(struct kprof_hook *hook, unsigned long *slot, u64 now)
{
	struct kprof_frame *frame = kprof_shadow_find_armed(hook->shadow, hook->top, slot);
	enum kprof_frame_role role;

	if (!frame)
		return false;
	role = kprof_frame_role(frame);
	kprof_hook_pause(hook, now - hook->costs.callee, slot);
	/* Calls above the frame have left without returning, as they do after an oops. */
	for (; hook->top > frame; hook->top--) {
		hook->cpu->calls.open += kprof_frame_role(hook->top) == KPROF_FRAME_CALL;
		end_slice(hook, now);
	}
	end_slice(hook, now);
	pop(hook, frame, slot);

	if (role == KPROF_FRAME_CALL)
		hook->returns++;
	else if (role == KPROF_FRAME_ENDS_ROOT && is_interrupt_root(hook))
		hook->top--;
	else if (role == KPROF_FRAME_LATENCY)
		kprof_latency_record(hook, frame, now);
	else if (role == KPROF_FRAME_BACKTRACE)
		kprof_shadow_rehook(hook->shadow, hook->top);
	kprof_hook_resume(hook, now);
	return true;
}

static bool return_off_the_clock(unsigned long *slot)
{
	struct kprof_shadow *shadow = kprof_pool_find(current);
	struct kprof_frame *frame = shadow ? kprof_shadow_find_armed(shadow, shadow->top, slot) :
					     NULL;

	if (!frame)
		return false;
	WRITE_ONCE(*slot, frame->return_address);
	WRITE_ONCE(frame->slot, frame->slot | KPROF_SLOT_RESTORED);
	return true;
}

static noinline void return_slowly(struct kprof_hook *hook, unsigned long *slot, u64 now,
				   unsigned long flags)
{
	bool found;

	kprof_nmi_rehook(hook, slot);
	/*
	 * If the task was unhooked after it had entered the trampoline, the
	 * address is in the slot. Otherwise that holds the trampoline, or a
	 * segment selector from an interrupt taken before the slot was reclaimed.
	 */
	found = kprof_arch_may_be_text(*slot) && !kprof_is_return_trampoline(*slot);
	if (!found)
		found = hook->shadow ? return_on_the_clock(hook, slot, now) :
				       return_off_the_clock(slot);
	if (unlikely(!found))
		panic("kprof: no return address for the slot at %p\n", slot);
	kprof_arch_irq_restore(flags);
}

static __always_inline void return_quickly(struct kprof_hook *hook, struct kprof_frame *frame,
					   unsigned long *slot, u64 now, u64 cycles,
					   unsigned long flags)
{
	frame->node->weight += cycles - hook->costs.callee;
	hook->last = now;
	hook->guess = &frame->node->next_callee;
	hook->returns++;
	pop(hook, frame, slot);
	kprof_arch_irq_restore(flags);
}

/* Called by the trampoline; leaves the address to go on at in @slot. */
asmlinkage void kprof_hook_return(unsigned long *slot)
{
	unsigned long flags = kprof_arch_irq_save();
	struct kprof_hook *hook = kprof_hook_here();
	u64 now = kprof_arch_cycles(), cycles = now - hook->last;
	struct kprof_frame *frame = hook->top;

	if (likely(frame->slot == (unsigned long)slot)) {
		return_quickly(hook, frame, slot, now, cycles, flags);
	} else if (frame->slot == (unsigned long)slot + KPROF_SLOT_TIMELINE &&
		   kprof_timeline_fits(&hook->timeline, cycles)) {
		kprof_timeline_put(&hook->timeline, KPROF_RECORD_RETURN, cycles);
		return_quickly(hook, frame, slot, now, cycles, flags);
	} else {
		return_slowly(hook, slot, now, flags);
	}
}
