// SPDX-License-Identifier: GPL-2.0
/*
 * The cost of storing a sample: the trails, the cached unwinder, the tree and the ring,
 * without the interrupt. The stacks are made up; all their frames have one size.
 */
#include "arch/x86/kernel_unwind.h"
#include "arch/x86/rules.h"
#include "native.h"
#include "sample/sampler.h"

#define DEPTH		12
#define FRAME_WORDS	8
#define CALL_SITES	2000
#define SAMPLES_TIMED	500000
#define ROUNDS		3
#define OUTERMOST	(__START_KERNEL_map + 1)

static unsigned long stack[THREAD_SIZE / sizeof(long)];

struct kprof_model_stack *kprof_model_stack_get(void)
{
	return (void *)stack;
}

void kprof_model_stack_put(void)
{
}

struct kprof_rule kprof_rule_learn(struct kprof_model_stack *model, unsigned long address)
{
	const short size = FRAME_WORDS * sizeof(long);

	if (address == OUTERMOST - 1)
		return (struct kprof_rule){ .plain_size = KPROF_NOT_PLAIN, .kind = KPROF_RULE_END };
	return (struct kprof_rule){ .plain_size = size, .offset = size, .kind = KPROF_RULE_SP };
}

void kprof_kernel_unwind(struct pt_regs *regs, bool in_interrupt, struct kprof_chain *chain,
			 struct stack_info *irq_stack)
{
	for (size_t i = 1; i <= DEPTH; i++)
		kprof_chain_append(chain, stack[i * FRAME_WORDS - 1]);
}

/* Chains part at their outer end, so that each has most of its paths to itself. */
static unsigned long write_stack(u32 chain)
{
	u32 state = chain;

	stack[DEPTH * FRAME_WORDS - 1] = OUTERMOST;
	for (size_t i = DEPTH - 1; i; i--) {
		state = state * 1664525 + 1013904223 + chain;
		stack[i * FRAME_WORDS - 1] = OUTERMOST + 100 * (1 + ((u64)state * CALL_SITES >> 32));
	}
	return stack[FRAME_WORDS - 1] + 5;
}

static double time_chains(struct kprof_source *source, u32 chains, bool store)
{
	struct pt_regs regs = { .sp = (unsigned long)stack, .flags = X86_EFLAGS_FIXED };
	struct kprof_ring *ring = &source->cpu->samples;
	double start_ns = cpu_time_ns();
	u32 state = 1;

	for (unsigned int i = 0; i < SAMPLES_TIMED; i++) {
		state = state * 1664525 + 1013904223;
		regs.ip = write_stack((u64)state * chains >> 32);
		barrier();
		if (store)
			kprof_sampler_record(source, &regs, 1, i);
		kprof_ring_release(ring, ring->head);
	}
	return (cpu_time_ns() - start_ns) / SAMPLES_TIMED;
}

double time_sample(u32 *paths)
{
	struct kprof_sampler *sampler = zeroed_pages(sizeof(*sampler));
	struct kprof_cpu *cpu = new_cpu(*paths);
	double stored_ns = 1e9, plain_ns = 1e9;
	u32 chains = *paths / (DEPTH - 1);

	if (!sampler || kprof_ring_init(&cpu->samples, 0, 4 << 20, sizeof(struct kprof_sample_row)))
		abort();
	current->stack = stack;
	cpu->sampler = sampler;
	sampler->sources->cpu = cpu;
	sampler->last_root = &kprof_no_node;
	cpu->unwinder = kprof_unwinder_create(&cpu->capture->symbols, 0);
	for (size_t i = 0; i < BIT(KPROF_RECENT_BITS); i++)
		sampler->recent[i] = &kprof_no_node;
	for (unsigned int round = 0; round < ROUNDS; round++) {
		stored_ns = min(stored_ns, time_chains(sampler->sources, chains, true));
		plain_ns = min(plain_ns, time_chains(sampler->sources, chains, false));
	}

	assert(cpu->samples.head == (u64)ROUNDS * SAMPLES_TIMED);
	assert(!cpu->tree.cut && sampler->unwinds.slow < SAMPLES_TIMED / 100);
	*paths = cpu->tree.size;
	kprof_unwinder_destroy(cpu->unwinder);
	kprof_ring_destroy(&cpu->samples);
	kprof_tree_destroy(&cpu->tree);
	free(cpu);
	free(sampler);
	return stored_ns - plain_ns;
}
