// SPDX-License-Identifier: GPL-2.0
/*
 * Walks the stack with cached ORC rules and checked loads.
 *
 * A return address gets a rule only after it has appeared in a whole chain from
 * the kernel's unwinder. Return trampolines never do, so they always miss, and
 * a miss hands the whole chain to the kernel.
 */
#include <linux/hash.h>
#include <linux/vmalloc.h>

#include "../../exact/exact.h"
#include "kernel_unwind.h"
#include "rules.h"

#define LEAF_BITS	13
#define CALLER_BITS	12

/* The key has the text's generation in it, so unloading a module empties the cache. */
struct entry {
	u64 key;
	struct kprof_rule rule;
};

struct kprof_unwinder {
	struct entry leaves[1 << LEAF_BITS];
	struct entry callers[1 << CALLER_BITS][2];	/* the newer of each pair first */
	struct stack_info irq_stack;
	struct kprof_model_stack *model;
	struct kprof_symbols *symbols;
};

struct walk {
	unsigned long sp;
	unsigned long bp;
	unsigned long low;	/* the stack that sp is on */
	unsigned long high;
};

static __always_inline u64 key_of(unsigned long address, u64 generation)
{
	return address + (generation << 32);
}

static __always_inline struct entry *pair_of(struct kprof_unwinder *unwinder, unsigned long address)
{
	return unwinder->callers[hash_32(address, CALLER_BITS)];
}

/* BPF programs and ftrace's trampolines are freed without notice. */
static bool is_cacheable(struct kprof_unwinder *unwinder, unsigned long address)
{
	return (address >= __START_KERNEL_map && address < MODULES_VADDR) ||
	       kprof_symbols_is_lasting(unwinder->symbols, address);
}

static noinline struct kprof_rule learn_leaf(struct kprof_unwinder *unwinder, struct entry *entry,
					     unsigned long pc, u64 key)
{
	struct kprof_rule rule = kprof_rule_learn(unwinder->model, pc);

	if (is_cacheable(unwinder, pc))
		*entry = (struct entry){ key, rule };
	return rule;
}

static __always_inline bool holds(const struct walk *walk, unsigned long address, size_t size)
{
	return address >= walk->low && address <= walk->high - size;
}

static __always_inline bool load(const struct walk *walk, unsigned long address,
				 unsigned long *value)
{
	if (unlikely(!holds(walk, address, sizeof(long))))
		return false;
	*value = READ_ONCE_NOCHECK(*(unsigned long *)address);
	return true;
}

static __always_inline void enter_task_stack(struct walk *walk)
{
	walk->low = (unsigned long)task_stack_page(current);
	walk->high = walk->low + THREAD_SIZE;
}

static __always_inline bool find_top(const struct walk *walk, const struct kprof_rule *rule,
				     unsigned long *top)
{
	switch (rule->kind) {
	case KPROF_RULE_SP:
	case KPROF_RULE_ENTRY:
		*top = walk->sp + rule->offset;
		return true;
	case KPROF_RULE_BP:
		*top = walk->bp + rule->offset;
		return true;
	case KPROF_RULE_SWITCH:
		if (!load(walk, walk->sp, top))
			return false;
		*top += rule->offset;
		return true;
	case KPROF_RULE_REALIGNED:
		return load(walk, walk->bp + rule->offset, top);
	default:
		return false;
	}
}

enum step { STEPPED, ENDED, UNSURE };

static __always_inline enum step step_slowly(struct walk *walk, const struct kprof_rule *rule,
					     bool in_interrupt, unsigned long *address)
{
	unsigned long top, old_bp = walk->bp;

	if (rule->kind == KPROF_RULE_END)
		return ENDED;
	if (!find_top(walk, rule, &top))
		return UNSURE;
	if (rule->saved_bp == KPROF_BP_NEAR_BP && !load(walk, old_bp + rule->bp_offset, &walk->bp))
		return UNSURE;

	if (rule->kind == KPROF_RULE_ENTRY) {
		struct pt_regs *regs = (struct pt_regs *)top;

		if (!holds(walk, top, sizeof(*regs)))
			return UNSURE;
		if (in_interrupt || user_mode(regs))
			return ENDED;
		if (regs->sp <= walk->sp)
			return UNSURE;
		*address = regs->ip;
		walk->sp = regs->sp;
	} else {
		if (!holds(walk, top - sizeof(long), sizeof(long))) {
			enter_task_stack(walk);
			if (in_interrupt && holds(walk, top - sizeof(long), sizeof(long)))
				return ENDED;
		} else if (top <= walk->sp) {
			return UNSURE;
		}
		if (!load(walk, top - sizeof(long), address))
			return UNSURE;
		walk->sp = top;
	}
	if (rule->saved_bp == KPROF_BP_NEAR_TOP && !load(walk, top + rule->bp_offset, &walk->bp))
		return UNSURE;
	*address += rule->interrupted;
	return STEPPED;
}

/* Nearly every frame has a fixed size, and bp, if it is saved at all, inside it. */
static __always_inline enum step step(struct walk *walk, const struct kprof_rule *rule,
				      bool in_interrupt, unsigned long *address)
{
	unsigned long top = walk->sp + rule->offset;

	if (unlikely(!rule->plain || top > walk->high))
		return step_slowly(walk, rule, in_interrupt, address);
	if (rule->saved_bp)
		walk->bp = READ_ONCE_NOCHECK(*(unsigned long *)(top + rule->bp_offset));
	*address = READ_ONCE_NOCHECK(*((unsigned long *)top - 1));
	walk->sp = top;
	return STEPPED;
}

bool kprof_unwind_fast(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	u64 generation = kprof_symbols_generation(unwinder->symbols);
	struct entry *entry = &unwinder->leaves[hash_32(regs->ip, LEAF_BITS)];
	struct walk walk = { .sp = regs->sp, .bp = regs->bp };
	const struct kprof_rule *rule = &entry->rule;
	struct kprof_rule learnt;
	unsigned int depth;

	enter_task_stack(&walk);
	if (!holds(&walk, walk.sp, 0)) {
		walk.low = (unsigned long)unwinder->irq_stack.begin;
		walk.high = (unsigned long)unwinder->irq_stack.end;
	}
	if (!holds(&walk, walk.sp, 0) || !kprof_regs_are_real(regs))
		return false;
	if (entry->key != key_of(regs->ip, generation)) {
		learnt = learn_leaf(unwinder, entry, regs->ip, key_of(regs->ip, generation));
		rule = &learnt;
	}

	for (depth = 0;; depth++) {
		unsigned long address;
		enum step outcome = step(&walk, rule, in_interrupt, &address);

		if (unlikely(outcome != STEPPED || depth == KPROF_MAX_CHAIN)) {
			chain->depth = depth;
			chain->truncated = outcome == STEPPED;
			return outcome != UNSURE;
		}
		chain->callers[depth] = address;

		entry = pair_of(unwinder, address);
		if (entry->key != key_of(address, generation) &&
		    (++entry)->key != key_of(address, generation))
			return false;
		rule = &entry->rule;
	}
}

void kprof_unwind_slow(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	u64 generation = kprof_symbols_generation(unwinder->symbols);
	unsigned int i;

	kprof_kernel_unwind(regs, in_interrupt, chain, &unwinder->irq_stack);
	/* A chain that broke may hold a trampoline; one that is only too long cannot. */
	if (!kprof_regs_are_real(regs) || (chain->truncated && chain->depth < KPROF_MAX_CHAIN))
		return;

	for (i = 0; i < chain->depth; i++) {
		unsigned long address = chain->callers[i];
		struct entry *pair = pair_of(unwinder, address);
		u64 key = key_of(address, generation);

		if (pair[0].key == key || pair[1].key == key || !is_cacheable(unwinder, address - 1) ||
		    kprof_is_return_trampoline(address))
			continue;
		pair[1] = pair[0];
		pair[0] = (struct entry){ key, kprof_rule_learn(unwinder->model, address - 1) };
	}
}

struct kprof_unwinder *kprof_unwinder_create(struct kprof_symbols *symbols, unsigned int cpu)
{
	struct kprof_unwinder *unwinder = vzalloc_node(sizeof(*unwinder), cpu_to_node(cpu));

	if (!unwinder)
		return NULL;
	unwinder->symbols = symbols;
	unwinder->model = kprof_model_stack_get();
	if (!unwinder->model) {
		vfree(unwinder);
		return NULL;
	}
	return unwinder;
}

void kprof_unwinder_destroy(struct kprof_unwinder *unwinder)
{
	kprof_model_stack_put();
	vfree(unwinder);
}
