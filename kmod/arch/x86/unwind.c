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

#include "walk.h"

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
	       within_module_core(address, THIS_MODULE) ||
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
	struct walk walk;

	if (unlikely(!begin(&walk, regs, &unwinder->irq_stack) || !kprof_regs_are_real(regs)))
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

const struct stack_info *kprof_unwinder_irq_stack(const struct kprof_unwinder *unwinder)
{
	return &unwinder->irq_stack;
}

const struct kprof_rule *kprof_unwinder_rule(struct kprof_unwinder *unwinder, unsigned long address,
					     bool is_pc)
{
	u64 generation = kprof_symbols_generation(unwinder->symbols);
	const struct entry *entry = is_pc ? &unwinder->leaves[hash_32(address, LEAF_BITS)] :
					    find_caller(unwinder, address, generation);

	return entry && entry->key == key_of(address, generation) ? &entry->rule : NULL;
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
