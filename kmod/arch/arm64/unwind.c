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

#define LINE_BITS	12
#define LINE_BYTES	(32 * AARCH64_INSN_SIZE)
/* The frames of the interrupt that takes a sample. */
#define OWN_FRAMES	32

struct frame_record {
	unsigned long fp;
	unsigned long lr;
};

/* A bit for each instruction of an aligned stretch of code. */
struct line {
	u64 key;	/* its address plus the text's generation */
	u32 known;
	u32 frameless;
};

struct kprof_unwinder {
	struct line lines[1 << LINE_BITS];
	unsigned long trace[OWN_FRAMES + KPROF_MAX_CHAIN];
	struct kprof_symbols *symbols;
};

static __always_inline unsigned int place_in_line(unsigned long pc)
{
	return pc % LINE_BYTES / AARCH64_INSN_SIZE;
}

static noinline bool learn_leaf(struct kprof_unwinder *unwinder, unsigned long pc,
				struct line *line, u64 key)
{
	unsigned int alike;
	bool frameless = kprof_leaf_is_frameless(pc, &alike);
	u32 bits = (BIT_ULL(min(alike, 32U)) - 1) << place_in_line(pc);

	if (line->key != key) {
		if (!kprof_symbols_is_lasting(unwinder->symbols, pc))
			return frameless;
		*line = (struct line){ .key = key };
	}
	line->frameless |= frameless ? bits & ~line->known : 0;
	line->known |= bits;
	return frameless;
}

static __always_inline bool is_frameless(struct kprof_unwinder *unwinder, unsigned long pc)
{
	u64 key = ALIGN_DOWN(pc, LINE_BYTES) + (kprof_symbols_generation(unwinder->symbols) << 48);
	struct line *line = &unwinder->lines[hash_32(pc / LINE_BYTES, LINE_BITS)];

	if (likely(line->key == key && line->known >> place_in_line(pc) & 1))
		return line->frameless >> place_in_line(pc) & 1;
	return learn_leaf(unwinder, pc, line, key);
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

const size_t kprof_unwinder_bytes = sizeof(struct kprof_unwinder);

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
