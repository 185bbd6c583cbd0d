// SPDX-License-Identifier: GPL-2.0
/* Stores one sample. Runs with interrupts off, in an NMI on x86 hardware. */
#include <linux/hash.h>

#include "../exact/exact.h"
#include "../trails.h"
#include "sampler.h"

static bool check_unwinder __read_mostly;
module_param(check_unwinder, bool, 0600);
MODULE_PARM_DESC(check_unwinder, "Compare every call chain with the kernel unwinder's (slow)");

static __always_inline struct kprof_node *task_root(struct kprof_cpu *cpu)
{
	struct task_struct *task = current;
	struct kprof_node *root = cpu->sampler->last_root;
	u8 kind = task->flags & PF_KTHREAD ? KPROF_PATH_KTHREAD : KPROF_PATH_TASK;

	if (likely(root->kind == kind && kprof_root_is_named(root, task->comm)))
		return root;
	cpu->sampler->last_root = kprof_tree_task_root(&cpu->tree, task, task->comm);
	return cpu->sampler->last_root;
}

static __always_inline bool hit_hardirq(const struct kprof_source *source)
{
	return hardirq_count() > (source->is_interrupt ? HARDIRQ_OFFSET : 0);
}

static __always_inline bool hit_interrupt(const struct kprof_source *source)
{
	return hit_hardirq(source) || in_serving_softirq();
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

static __always_inline struct kprof_node *intern(struct kprof_cpu *cpu, struct kprof_node *node,
						 const struct kprof_chain *chain)
{
	const unsigned long *caller = chain->callers + chain->depth;

	if (unlikely(chain->truncated))
		node = kprof_tree_step(&cpu->tree, node, KPROF_PATH_TRUNCATED, 0);

	while (caller > chain->callers) {
		struct kprof_node *child = node->first_callee;

		if (unlikely(child->key != *--caller)) {
			child = child_of(cpu, node, KPROF_PATH_FRAME, 0, *caller);
			if (!child->cut)
				node->first_callee = child;
		}
		node = child;
	}
	return node;
}

static __always_inline struct kprof_node *unwound_path(struct kprof_cpu *cpu,
						       struct kprof_node *root,
						       struct pt_regs *regs, bool in_interrupt)
{
	struct kprof_chain *chain = &cpu->sampler->chain;
	struct kprof_node *path = kprof_trails_follow(cpu->unwinder, regs, in_interrupt,
						      (unsigned long)root);
	u32 old_size;
	bool fast;

	if (likely(path != KPROF_NO_TRAIL))
		return path;

	fast = kprof_unwind(cpu->unwinder, regs, in_interrupt, chain);
	if (unlikely(!fast))
		cpu->sampler->unwinds.slow++;
	old_size = cpu->tree.size;
	path = intern(cpu, root, chain);
	/* Many chains come only once, and would crowd out those that come again. */
	if (fast && path->id < old_size && !path->cut)
		kprof_trails_lay(cpu->unwinder, chain, (unsigned long)root, path);
	return path;
}

static noinline struct kprof_node *checked_path(struct kprof_cpu *cpu, struct kprof_node *root,
						struct pt_regs *regs, bool in_interrupt)
{
	struct kprof_sampler *sampler = cpu->sampler;
	u64 slow = sampler->unwinds.slow;
	struct kprof_node *ours = unwound_path(cpu, root, regs, in_interrupt), *kernels;

	if (sampler->unwinds.slow != slow)
		return ours;
	kprof_chain_clear(&sampler->chain);
	kprof_unwind_slow(cpu->unwinder, regs, in_interrupt, &sampler->chain);
	kernels = intern(cpu, root, &sampler->chain);
	sampler->unwinds.checked++;
	sampler->unwinds.mismatched += ours != kernels;
	return kernels;
}

static __always_inline struct kprof_node *kernel_path(struct kprof_source *source,
						      struct pt_regs *regs)
{
	struct kprof_cpu *cpu = source->cpu;
	bool in_interrupt = hit_interrupt(source);
	struct kprof_node *root;

	if (unlikely(in_interrupt))
		root = kprof_tree_root(&cpu->tree,
				       hit_hardirq(source) ? KPROF_PATH_HARDIRQ : KPROF_PATH_SOFTIRQ);
	else
		root = task_root(cpu);
	if (unlikely(READ_ONCE(check_unwinder)))
		return checked_path(cpu, root, regs, in_interrupt);
	return unwound_path(cpu, root, regs, in_interrupt);
}

static __always_inline void push(struct kprof_cpu *cpu, struct kprof_sample_row sample)
{
	struct kprof_ring *ring = &cpu->samples;

	if (unlikely(!kprof_ring_has_room(ring))) {
		cpu->samples_dropped += !!ring->capacity;
		return;
	}
	*(struct kprof_sample_row *)kprof_ring_row(ring, ring->head) = sample;
	kprof_ring_publish(ring);
}

static __always_inline void store(struct kprof_source *source, struct pt_regs *regs, u64 period,
				  u64 time_ns)
{
	struct kprof_cpu *cpu = source->cpu;
	bool in_guest = unlikely(current->flags & PF_VCPU) && !hit_interrupt(source);
	unsigned long pc = user_mode(regs) || in_guest ? 0 : instruction_pointer(regs);
	struct kprof_node *node = NULL;

	if (IS_ENABLED(CONFIG_KPROF_EXACT) && unlikely(!cpu->unwinder)) {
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
	else if (!node)
		node = kernel_path(source, regs);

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
