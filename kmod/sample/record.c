// SPDX-License-Identifier: GPL-2.0
/* Stores one sample. Runs with interrupts off, in an NMI on x86 hardware. */
#include <linux/hash.h>

#include "../exact/exact.h"
#include "sampler.h"

static bool check_unwinder __read_mostly;
module_param(check_unwinder, bool, 0600);
MODULE_PARM_DESC(check_unwinder, "Compare every call chain with the kernel unwinder's (slow)");

static bool is_root_of(const struct kprof_node *root, const struct task_struct *task)
{
	return root && root->kind == (task->flags & PF_KTHREAD ? KPROF_PATH_KTHREAD :
								 KPROF_PATH_TASK) &&
	       kprof_root_is_named(root, task->comm);
}

static __always_inline struct kprof_node *task_root(struct kprof_cpu *cpu)
{
	struct kprof_sampler *sampler = cpu->sampler;

	if (!is_root_of(sampler->last_root, current))
		sampler->last_root = kprof_tree_task_root(&cpu->tree, current, current->comm);
	return sampler->last_root;
}

/* Returns the kind of root if an interrupt was hit, or else 0. */
static u8 interrupted_context(const struct kprof_source *source)
{
	if (hardirq_count() > (source->is_interrupt ? HARDIRQ_OFFSET : 0))
		return KPROF_PATH_HARDIRQ;
	return in_serving_softirq() ? KPROF_PATH_SOFTIRQ : 0;
}

static noinline void check_chain(struct kprof_sampler *sampler, struct pt_regs *regs,
				 bool in_interrupt)
{
	struct kprof_chain *ours = &sampler->chain, *kernels = &sampler->second_opinion;

	kprof_chain_clear(kernels);
	kprof_unwind_slow(sampler->unwinder, regs, in_interrupt, kernels);
	sampler->unwinds.checked++;
	if (ours->depth == kernels->depth && ours->truncated == kernels->truncated &&
	    !memcmp(ours->callers, kernels->callers, ours->depth * sizeof(ours->callers[0])))
		return;
	sampler->unwinds.mismatched++;
	*ours = *kernels;
}

static void unwind(struct kprof_sampler *sampler, struct pt_regs *regs, bool in_interrupt)
{
	if (unlikely(!kprof_unwind(sampler->unwinder, regs, in_interrupt, &sampler->chain)))
		sampler->unwinds.slow++;
	else if (unlikely(READ_ONCE(check_unwinder)))
		check_chain(sampler, regs, in_interrupt);
}

/* Spares most searches of the tree, and the cache misses that they would take. */
static __always_inline struct kprof_node *child_of(struct kprof_cpu *cpu, struct kprof_node *parent,
						   u8 kind, u8 event, unsigned long key)
{
	u32 hash = hash_32(key + (unsigned long)parent + event, KPROF_RECENT_BITS);
	struct kprof_node **recent = &cpu->sampler->recent[hash], *node = *recent;

	if (likely(node->key == key && node->parent == parent->id && node->kind == kind &&
		   node->event == event))
		return node;
	node = kind == KPROF_PATH_SAMPLE ? kprof_tree_leaf(&cpu->tree, parent, event, key) :
					   kprof_tree_step(&cpu->tree, parent, kind, key);
	*recent = node ?: &kprof_no_node;
	return node;
}

static struct kprof_node *unwound_path(struct kprof_source *source, struct pt_regs *regs)
{
	struct kprof_cpu *cpu = source->cpu;
	struct kprof_chain *chain = &cpu->sampler->chain;
	u8 context = interrupted_context(source);
	struct kprof_tree *tree = &cpu->tree;
	struct kprof_node *node = context ? kprof_tree_root(tree, context) : task_root(cpu);
	size_t depth;

	unwind(cpu->sampler, regs, context);
	if (unlikely(chain->truncated))
		node = kprof_tree_step(tree, node, KPROF_PATH_TRUNCATED, 0);

	for (depth = chain->depth; depth--; ) {
		struct kprof_node *child = node->first_callee;

		if (unlikely(child->key != chain->callers[depth])) {
			child = child_of(cpu, node, KPROF_PATH_FRAME, 0, chain->callers[depth]);
			if (!child->cut)
				node->first_callee = child;
		}
		node = child;
	}
	return node;
}

static void push(struct kprof_cpu *cpu, struct kprof_sample_row sample)
{
	struct kprof_ring *ring = &cpu->samples;

	if (unlikely(!kprof_ring_has_room(ring))) {
		cpu->samples_dropped += !!ring->capacity;
		return;
	}
	*(struct kprof_sample_row *)kprof_ring_row(ring, ring->head) = sample;
	kprof_ring_publish(ring);
}

static void store(struct kprof_source *source, struct pt_regs *regs, u64 period, u64 time_ns)
{
	struct kprof_cpu *cpu = source->cpu;
	bool in_guest = current->flags & PF_VCPU && !interrupted_context(source);
	unsigned long pc = user_mode(regs) || in_guest ? 0 : instruction_pointer(regs);
	bool exact = IS_ENABLED(CONFIG_KPROF_EXACT) && kprof_rate_is_exact(cpu->capture->hz);
	struct kprof_node *node = NULL;

	if (exact) {
		/* Even a sample from user mode must not touch the tree under the hook's feet. */
		node = kprof_exact_interrupted_path(pc, source->is_interrupt && !in_nmi());
		if (!node) {
			source->counts.in_hook++;
			return;
		}
	}
	if (in_guest)
		node = kprof_tree_root(&cpu->tree, KPROF_PATH_GUEST);
	else if (!pc)
		node = task_root(cpu);
	else if (!exact)
		node = unwound_path(source, regs);

	node = child_of(cpu, node, KPROF_PATH_SAMPLE, source->index, pc);
	if (unlikely(!node)) {
		source->counts.lost++;
		return;
	}
	node->weight += period;
	node->count++;
	cpu->tree.cut += node->cut;
	push(cpu, (struct kprof_sample_row){ time_ns, node->id, current->pid });
}

void kprof_sampler_record(struct kprof_source *source, struct pt_regs *regs, u64 period,
			  u64 time_ns)
{
	struct kprof_cpu *cpu = source->cpu;
	struct kprof_sampler *sampler = cpu->sampler;

	if (!READ_ONCE(cpu->running) || !kprof_scope_covers(&cpu->capture->scope, current))
		return;

	source->counts.produced++;
	if (unlikely(sampler->busy || !regs)) {
		source->counts.lost++;
		return;
	}
	WRITE_ONCE(sampler->busy, true);
	barrier();
	store(source, regs, period, time_ns);
	barrier();
	WRITE_ONCE(sampler->busy, false);
}
