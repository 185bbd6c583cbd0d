// SPDX-License-Identifier: GPL-2.0
/*
 * Walks the stack with cached ORC rules and checked loads.
 *
 * A return address gets a rule only after it has appeared in a whole chain from
 * the kernel's unwinder. Return trampolines get none, so they always miss, and
 * a miss hands the whole chain to the kernel.
 */
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/text-patching.h>

#include "walk.h"

/* BPF programs and ftrace's trampolines are freed without notice. */
static bool is_cacheable(struct kprof_unwinder *unwinder, unsigned long address)
{
	return (address >= __START_KERNEL_map && address < MODULES_VADDR) ||
	       within_module_core(address, THIS_MODULE) ||
	       kprof_symbols_is_lasting(unwinder->symbols, address);
}

const struct kprof_rule *kprof_unwinder_learn_leaf(struct kprof_unwinder *unwinder,
						   unsigned long pc)
{
	struct kprof_cached_rule *entry = &unwinder->leaves[hash_32(pc, KPROF_LEAF_BITS)];
	u64 generation = kprof_symbols_generation(unwinder->symbols);

	entry->key = is_cacheable(unwinder, pc) ? kprof_rule_key(pc, generation) : 0;
	entry->rule = kprof_rule_learn(unwinder->model, pc);
	return &entry->rule;
}

bool kprof_unwind_fast(struct kprof_unwinder *unwinder, struct pt_regs *regs, bool in_interrupt,
		       struct kprof_chain *chain)
{
	u64 generation = kprof_symbols_generation(unwinder->symbols);
	const struct kprof_rule *rule = kprof_unwinder_leaf(unwinder, regs->ip, generation);
	unsigned long *next = chain->callers, *end = next + KPROF_MAX_CHAIN;
	struct walk walk;

	if (unlikely(!begin(&walk, regs, &unwinder->irq_stack)))
		return false;

	do {
		unsigned long address;
		enum step outcome = step(&walk, rule, in_interrupt, &address);

		if (unlikely(outcome != STEPPED || next == end)) {
			chain->depth = next - chain->callers;
			chain->truncated = outcome == STEPPED;
			return outcome != UNSURE;
		}
		*next++ = address;
		rule = kprof_unwinder_caller(unwinder, address, generation);
	} while (likely(rule));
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
		struct kprof_cached_rule *pair = unwinder->callers[hash_32(address, KPROF_CALLER_BITS)];

		if (kprof_unwinder_caller(unwinder, address, generation) ||
		    !is_cacheable(unwinder, address - 1) || may_be_trampoline(unwinder, address))
			continue;
		pair[1] = pair[0];
		pair[0].key = kprof_rule_key(address, generation);
		pair[0].rule = kprof_rule_learn(unwinder->model, address - 1);
	}
}

const size_t kprof_unwinder_bytes = sizeof(struct kprof_unwinder);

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
