// SPDX-License-Identifier: GPL-2.0
/*
 * Finds what the hook adds to a callee and to its caller, by profiling an
 * empty function into a scratch tree and timing an untraced twin beside it.
 * Each CPU has its own figures, since cores can differ.
 */
#include <linux/cpu.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "calibrate.h"
#include "hook.h"
#include "tasks.h"

/* Batches are short, so that few meet an interrupt and the median meets none. */
#define BATCHES		31
#define BATCH_CALLS	256

enum measure {
	LOOP, TWIN, CALLER, CALLEE, CALLEE_AFTER_SLOW_PATH, WHOLE, SHARED_CALLER, SHARED_CALLEE, MEASURES
};

struct calibration {
	struct kprof_cpu scratch;
	s64 cycles[MEASURES][BATCHES];
	u64 calls_seen;
};

/* Only these two are traceable. boundary.c hooks the second as well. */
noinline void kprof_calibration_callee(void)
{
	barrier();
}

noinline void kprof_calibration_boundary(void)
{
	asm volatile("# not to be merged with the other" ::: "memory");
}

static noinline notrace void untraced_twin(void)
{
	kprof_arch_fentry_nop();
}

/* Every copy of this loop must be the same instructions, with one call site. */
static __always_inline void repeat(void (*function)(void), unsigned int calls)
{
	do {
		if (function)
			function();
		kprof_arch_pin_counter(&calls);
	} while (--calls);
}

static __always_inline s64 time_batch(void (*function)(void))
{
	u64 start = kprof_arch_cycles();

	repeat(function, BATCH_CALLS);
	return kprof_arch_cycles() - start;
}

static noinline __noclone notrace void call_hooked(unsigned int calls)
{
	repeat(kprof_calibration_callee, calls);
}

static noinline __noclone notrace void call_boundary(unsigned int calls)
{
	repeat(kprof_calibration_boundary, calls);
}

static notrace void measure_boundary(struct calibration *calibration, unsigned int batch)
{
	struct kprof_hook *hook = this_cpu_ptr(&kprof_hook);
	struct kprof_node *caller, *callee;

	local_irq_disable();
	hook->crossing.guess = &kprof_no_node;
	call_boundary(4);
	caller = hook->top->node;
	callee = hook->crossing.guess;
	local_irq_enable();
	if (callee->kind != KPROF_PATH_CALL)
		return;

	caller->weight = 0;
	callee->weight = 0;
	call_boundary(BATCH_CALLS);
	calibration->cycles[SHARED_CALLER][batch] = caller->weight;
	calibration->cycles[SHARED_CALLEE][batch] = callee->weight;
}

static notrace void measure_batch(struct calibration *calibration, unsigned int batch)
{
	struct kprof_hook *hook = this_cpu_ptr(&kprof_hook);
	struct kprof_node *caller, *callee;
	unsigned int i;

	calibration->cycles[LOOP][batch] = time_batch(NULL);
	calibration->cycles[TWIN][batch] = time_batch(untraced_twin);

	/* Warms the caches and teaches the guess. An interrupt could change it. */
	local_irq_disable();
	call_hooked(4);
	caller = hook->top->node;
	callee = *hook->guess;
	local_irq_enable();
	if (callee->kind != KPROF_PATH_CALL)
		return;

	caller->weight = 0;
	callee->weight = 0;
	callee->count = 0;
	call_hooked(BATCH_CALLS);
	calibration->cycles[CALLER][batch] = caller->weight;
	calibration->cycles[CALLEE][batch] = callee->weight;
	calibration->cycles[WHOLE][batch] = caller->weight + callee->weight;
	calibration->calls_seen += callee->count;

	callee->weight = 0;
	for (i = 0; i < BATCH_CALLS; i++) {
		WRITE_ONCE(callee->next_callee, &kprof_no_node);
		call_hooked(1);
	}
	calibration->cycles[CALLEE_AFTER_SLOW_PATH][batch] = callee->weight;
	measure_boundary(calibration, batch);
}

static notrace int measure(void *data)
{
	struct calibration *calibration = data;
	struct kprof_hook *hook;
	unsigned int batch;

	for (batch = 0; batch < BATCHES; batch++) {
		preempt_disable();
		hook = this_cpu_ptr(&kprof_hook);
		local_irq_disable();
		kprof_tasks_start_cpu(&calibration->scratch);
		local_irq_enable();
		if (hook->shadow)
			measure_batch(calibration, batch);
		local_irq_disable();
		kprof_tasks_stop_cpu(&calibration->scratch);
		local_irq_enable();
		preempt_enable();
	}
	return 0;
}

static int compare_cycles(const void *a, const void *b)
{
	return (*(const s64 *)a > *(const s64 *)b) - (*(const s64 *)a < *(const s64 *)b);
}

static s64 per_call(s64 batch_cycles)
{
	return DIV_ROUND_CLOSEST(batch_cycles, BATCH_CALLS);
}

static void derive_costs(struct calibration *calibration, struct kprof_cpu *cpu)
{
	const s64 *whole = calibration->cycles[WHOLE];
	s64 median[MEASURES], callee_truth;
	unsigned int i;

	for (i = 0; i < MEASURES; i++) {
		sort(calibration->cycles[i], BATCHES, sizeof(s64), compare_cycles, NULL);
		median[i] = calibration->cycles[i][BATCHES / 2];
	}

	/* Of the call, the no-op and the return, the last two are the callee's. */
	callee_truth = (median[TWIN] - median[LOOP]) * 2 / 3;
	cpu->costs = (struct kprof_costs){
		.callee = per_call(median[CALLEE] - callee_truth),
		.caller = per_call(median[CALLER] - (median[TWIN] - callee_truth)),
		.after_slow_path = per_call(median[CALLEE_AFTER_SLOW_PATH] - median[CALLEE]),
		.shared_caller = per_call(median[SHARED_CALLER] - median[CALLER]),
		.shared_callee = per_call(median[SHARED_CALLEE] - median[CALLEE_AFTER_SLOW_PATH]),
	};
	cpu->calls.cost_cycles = max(cpu->costs.caller + cpu->costs.callee, 0LL);
	cpu->calls.callee_cycles = cpu->costs.callee;
	cpu->calls.after_slow_cycles = cpu->costs.after_slow_path;
	cpu->calls.spread_cycles = per_call(whole[BATCHES * 3 / 4] - whole[BATCHES / 4]);
}

int kprof_calibrate(struct kprof_cpu *cpu)
{
	struct calibration *calibration = kzalloc(sizeof(*calibration), GFP_KERNEL);
	int err;

	if (!calibration)
		return -ENOMEM;
	calibration->scratch.capture = cpu->capture;
	calibration->scratch.calibrating = true;
	err = kprof_tree_init(&calibration->scratch.tree, cpu->id, KPROF_MAX_PATHS / 1024,
			      4 * KPROF_CHUNK_NODES, NULL, &cpu->capture->symbols);
	if (err)
		goto free;

	cpus_read_lock();
	err = smp_call_on_cpu(cpu->id, measure, calibration, false);
	cpus_read_unlock();
	if (!err && calibration->calls_seen != BATCHES * BATCH_CALLS)
		err = -EIO;
	if (!err)
		derive_costs(calibration, cpu);

	kprof_tree_destroy(&calibration->scratch.tree);
free:
	kfree(calibration);
	return err;
}
