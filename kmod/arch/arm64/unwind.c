// SPDX-License-Identifier: GPL-2.0
/* Follows frame records. The kernel exports no unwinder that starts from given registers. */
#include <linux/hash.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/pointer_auth.h>

#include "../../unwind.h"
#include "leaf.h"

#define LEAF_BITS	13
/* The frames of the interrupt that takes a sample. */
#define OWN_FRAMES	32

struct frame_record {
	unsigned long fp;
	unsigned long lr;
};

struct kprof_unwinder {
	/* A PC plus the text's generation, with whether it is frameless in the lowest bit. */
	u64 leaves[1 << LEAF_BITS];
	unsigned long trace[OWN_FRAMES + KPROF_MAX_CHAIN];
	struct kprof_symbols *symbols;
};

static noinline bool learn_leaf(struct kprof_unwinder *unwinder, unsigned long pc, u64 *entry,
				u64 key)
{
	bool frameless = kprof_leaf_is_frameless(pc);

	if (kprof_symbols_is_lasting(unwinder->symbols, pc))
		*entry = key | frameless;
	return frameless;
}

static __always_inline bool is_frameless(struct kprof_unwinder *unwinder, unsigned long pc)
{
	u64 key = pc + (kprof_symbols_generation(unwinder->symbols) << 48);
	u64 *entry = &unwinder->leaves[hash_32(pc, LEAF_BITS)];

	return likely((*entry & ~1ULL) == key) ? *entry & 1 : learn_leaf(unwinder, pc, entry, key);
}

/* Undoes pointer authentication: a kernel address has all of its upper bits set. */
static unsigned long strip(unsigned long address)
{
	return address | GENMASK_ULL(63, vabits_actual);
}

/* Follows the records between @low and @high. Returns the first frame pointer outside them. */
static __always_inline unsigned long walk_stack(unsigned long fp, unsigned long low,
						unsigned long high, struct kprof_chain *chain)
{
	unsigned long *next = chain->callers + chain->depth, *end = chain->callers + KPROF_MAX_CHAIN;

	/* Records lie at rising addresses, so this ends even on a corrupt stack. */
	for (; fp > low && fp < high && next < end; next++) {
		const struct frame_record *record = (const struct frame_record *)fp;

		*next = strip(READ_ONCE_NOCHECK(record->lr));
		low = fp;
		fp = READ_ONCE_NOCHECK(record->fp);
	}
	chain->depth = next - chain->callers;
	return fp;
}

/* An interrupt stack's bounds are not exported, but it is aligned to its size. */
static noinline unsigned long walk_interrupt_stack(unsigned long fp, unsigned long sp,
						   struct kprof_chain *chain)
{
	unsigned long high = PAGE_ALIGN(sp + 1);
	u8 byte;

	while (!IS_ALIGNED(high, THREAD_SIZE) && !get_kernel_nofault(byte, (u8 *)high))
		high += PAGE_SIZE;
	return walk_stack(fp, sp - 1, high - sizeof(struct frame_record) + 1, chain);
}

static __always_inline void walk(struct pt_regs *regs, bool in_interrupt, struct kprof_chain *chain)
{
	unsigned long last = (unsigned long)&task_pt_regs(current)->stackframe;
	unsigned long fp = regs->regs[29];

	if (!object_is_on_stack((void *)regs->sp)) {
		fp = walk_interrupt_stack(fp, regs->sp, chain);
		if (in_interrupt) {
			chain->truncated = chain->depth == KPROF_MAX_CHAIN;
			return;
		}
	}
	fp = walk_stack(fp, (unsigned long)task_stack_page(current), last, chain);
	chain->truncated = fp != last;
}

static bool has_hooked_returns(void)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	if (current->ret_stack && current->curr_ret_depth >= 0)
		return true;
#endif
#ifdef CONFIG_KRETPROBES
	if (current->kretprobe_instances.first)
		return true;
#endif
	return false;
}

/* Software events make up their registers, and leave the link register 0. */
static __always_inline void add_caller_of_frameless_leaf(struct kprof_unwinder *unwinder,
							 struct pt_regs *regs,
							 struct kprof_chain *chain)
{
	if (regs->regs[30] && is_frameless(unwinder, regs->pc))
		kprof_chain_append(chain, strip(regs->regs[30]));
}

bool kprof_unwind_fast(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	if (has_hooked_returns())
		return false;
	add_caller_of_frameless_leaf(unwinder, regs, chain);
	walk(regs, in_interrupt, chain);
	return true;
}

/*
 * The kernel's trace from here passes through the sampled PC and has the real
 * return addresses; our own walk says how many of them belong to the chain.
 */
void kprof_unwind_slow(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	unsigned int length = stack_trace_save(unwinder->trace, ARRAY_SIZE(unwinder->trace), 0);
	unsigned int next = 0, i;

	/* If the link register holds a trampoline, nothing exported says what it stands for. */
	if (!has_hooked_returns() || kprof_follows_call(strip(regs->regs[30])))
		add_caller_of_frameless_leaf(unwinder, regs, chain);
	i = chain->depth;
	walk(regs, in_interrupt, chain);

	while (next < length && unwinder->trace[next++] != regs->pc)
		;
	for (; i < chain->depth && next < length; i++)
		chain->callers[i] = unwinder->trace[next++];
	chain->truncated |= i < chain->depth;
	chain->depth = i;
}

struct kprof_unwinder *kprof_unwinder_create(struct kprof_symbols *symbols, unsigned int cpu)
{
	struct kprof_unwinder *unwinder = vzalloc_node(sizeof(*unwinder), cpu_to_node(cpu));

	if (unwinder)
		unwinder->symbols = symbols;
	return unwinder;
}

void kprof_unwinder_destroy(struct kprof_unwinder *unwinder)
{
	vfree(unwinder);
}
