// SPDX-License-Identifier: GPL-2.0
/*
 * Walks the stack with cached ORC rules and checked loads.
 *
 * A return address gets a rule only after it has appeared in a whole chain from
 * the kernel's unwinder. Return trampolines get none, so they always miss, and
 * a miss hands the whole chain to the kernel.
 */
#include <linux/hash.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/text-patching.h>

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
	struct entry callers[1 << CALLER_BITS][2];	/* the newer of each pair first */
	struct entry leaves[1 << LEAF_BITS];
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
	return address ^ generation << 32;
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

static noinline const struct entry *learn_leaf(struct kprof_unwinder *unwinder, unsigned long pc,
					       u64 generation)
{
	struct entry *entry = &unwinder->leaves[hash_32(pc, LEAF_BITS)];

	entry->key = is_cacheable(unwinder, pc) ? key_of(pc, generation) : 0;
	entry->rule = kprof_rule_learn(unwinder->model, pc);
	return entry;
}

static __always_inline unsigned long peek(unsigned long address)
{
	return READ_ONCE_NOCHECK(*(unsigned long *)address);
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
	*value = peek(address);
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

enum step { STEPPED, FINISHED, UNSURE };

static __always_inline enum step step(struct walk *walk, const struct kprof_rule *rule,
				      bool in_interrupt, unsigned long *address)
{
	unsigned long top, old_bp = walk->bp;

	if (rule->kind == KPROF_RULE_END)
		return FINISHED;
	if (!find_top(walk, rule, &top))
		return UNSURE;
	if (rule->saved_bp == KPROF_BP_NEAR_BP && !load(walk, old_bp + rule->bp_offset, &walk->bp))
		return UNSURE;

	if (rule->kind == KPROF_RULE_ENTRY) {
		struct pt_regs *regs = (struct pt_regs *)top;

		if (!holds(walk, top, sizeof(*regs)))
			return UNSURE;
		if (in_interrupt || user_mode(regs))
			return FINISHED;
		if (regs->sp <= walk->sp)
			return UNSURE;
		*address = regs->ip;
		walk->sp = regs->sp;
	} else {
		if (!holds(walk, top - sizeof(long), sizeof(long))) {
			enter_task_stack(walk);
			if (in_interrupt && holds(walk, top - sizeof(long), sizeof(long)))
				return FINISHED;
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

static __always_inline const struct entry *find_caller(struct kprof_unwinder *unwinder,
						       unsigned long address, u64 generation)
{
	const struct entry *pair = pair_of(unwinder, address);

	if (likely(pair[0].key == key_of(address, generation)))
		return pair;
	return pair[1].key == key_of(address, generation) ? pair + 1 : NULL;
}

bool kprof_unwind_fast(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	u64 generation = kprof_symbols_generation(unwinder->symbols);
	const struct entry *entry = &unwinder->leaves[hash_32(regs->ip, LEAF_BITS)];
	unsigned long *next = chain->callers, *end = next + KPROF_MAX_CHAIN;
	struct walk walk = { .sp = regs->sp, .bp = regs->bp };

	enter_task_stack(&walk);
	if (unlikely(walk.sp - walk.low > THREAD_SIZE)) {
		walk.low = (unsigned long)unwinder->irq_stack.begin;
		walk.high = (unsigned long)unwinder->irq_stack.end;
		if (!holds(&walk, walk.sp, 0))
			return false;
	}
	if (unlikely(!kprof_regs_are_real(regs)))
		return false;
	if (unlikely(entry->key != key_of(regs->ip, generation)))
		entry = learn_leaf(unwinder, regs->ip, generation);

	do {
		unsigned long top = walk.sp + entry->rule.plain_size, address;

		/* Nearly every frame has a fixed size, and bp, if it is saved at all, inside it. */
		if (likely(top <= walk.high)) {
			if (entry->rule.saved_bp)
				walk.bp = peek(top + entry->rule.bp_offset);
			address = peek(top - sizeof(long));
			walk.sp = top;
		} else {
			enum step outcome = step(&walk, &entry->rule, in_interrupt, &address);

			if (outcome != STEPPED) {
				chain->depth = next - chain->callers;
				return outcome == FINISHED;
			}
		}
		if (unlikely(next == end)) {
			chain->depth = KPROF_MAX_CHAIN;
			chain->truncated = true;
			return true;
		}
		*next++ = address;
		entry = find_caller(unwinder, address, generation);
	} while (likely(entry));
	return false;
}

/* A direct call, or the call *pointer(%rip) that starts each CPU's idle task. */
static bool follows_call(unsigned long address)
{
	u8 code[6];

	return !copy_from_kernel_nofault(code, (void *)address - sizeof(code), sizeof(code)) &&
	       (code[1] == CALL_INSN_OPCODE || (code[0] == 0xff && code[1] == 0x15));
}

/*
 * The kernel's unwinder can step through function_graph's trampoline, or ours,
 * while that is being left. Each begins aligned and with no rule, as does only
 * the padding after a call that never returns.
 */
static bool may_be_trampoline(struct kprof_unwinder *unwinder, unsigned long address)
{
	u8 kind;

	if (!IS_ALIGNED(address, 16))
		return false;
	kind = kprof_rule_learn(unwinder->model, address).kind;
	return (kind == KPROF_RULE_UNKNOWN || kind == KPROF_RULE_END) && !follows_call(address);
}

void kprof_unwind_slow(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	u64 generation = kprof_symbols_generation(unwinder->symbols);
	unsigned int i;

	kprof_kernel_unwind(regs, in_interrupt, chain, &unwinder->irq_stack);
	/* A chain that broke may hold anything. */
	if (!kprof_regs_are_real(regs) || (chain->truncated && chain->depth < KPROF_MAX_CHAIN))
		return;

	for (i = 0; i < chain->depth; i++) {
		unsigned long address = chain->callers[i];
		struct entry *pair = pair_of(unwinder, address);

		if (find_caller(unwinder, address, generation) ||
		    !is_cacheable(unwinder, address - 1) || may_be_trampoline(unwinder, address))
			continue;
		pair[1] = pair[0];
		pair[0].key = key_of(address, generation);
		pair[0].rule = kprof_rule_learn(unwinder->model, address - 1);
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
