// SPDX-License-Identifier: GPL-2.0
/*
 * The exact engine's added cost. Jobs of 50 calls, each with paths of its own,
 * run in random order, so that every path of a large tree is as cold as the rest.
 */
#include "exact/hook.h"
#include "native.h"

#define JOB_CALLS	50
#define JOB_LENGTH	(2 * JOB_CALLS + 1)
#define JOBS_TIMED	200000
#define ROUNDS		3

void (*fentry_callback)(unsigned long function, unsigned long site, struct ftrace_ops *ops,
			struct ftrace_regs *regs);

/* The outermost two calls spell its number. */
static void write_job(u16 *script, u32 number)
{
	unsigned int calls = 2, depth = 2;

	*script++ = number % CALLEES;
	*script++ = number / CALLEES;
	while (calls < JOB_CALLS) {
		bool deeper = depth == 2 || (depth < 12 && random() % 2);

		*script++ = deeper ? random() % CALLEES : RETURN;
		calls += deeper;
		depth += deeper ? 1 : -1;
	}
	for (depth++; depth--;)
		*script++ = RETURN;
}

static double time_jobs(const u16 *(*run)(const u16 *), const u16 *scripts, u32 jobs,
			struct kprof_ring *ring)
{
	double start_ns = cpu_time_ns();
	u32 state = 1;

	for (unsigned int i = 0; i < JOBS_TIMED; i++) {
		state = state * 1664525 + 1013904223;
		run(scripts + ((u64)state * jobs >> 32) * JOB_LENGTH);
		kprof_ring_release(ring, ring->head);
	}
	return (cpu_time_ns() - start_ns) / JOBS_TIMED / JOB_CALLS;
}

static void start_hook(struct kprof_cpu *cpu, bool timeline)
{
	static struct kprof_shadow shadow;

	shadow.task = current;
	shadow.frames[0] = (struct kprof_frame){
		.slot = KPROF_SLOT_HAS_ROLE,
		.role = KPROF_FRAME_ROOT,
		.node = kprof_tree_task_root(&cpu->tree, current, current->comm),
	};
	kprof_hook = (struct kprof_hook){
		.top = shadow.frames,
		.limit = shadow.frames + KPROF_SHADOW_FRAMES - KPROF_SHADOW_RESERVE,
		.self = &kprof_hook,
		.cpu = cpu,
		.shadow = &shadow,
	};
	fentry_callback = timeline ? kprof_hook_entry_on_timeline : kprof_hook_entry;
	if (timeline)
		kprof_timeline_start(&kprof_hook, kprof_arch_cycles());
	kprof_hook_resume(&kprof_hook, kprof_arch_cycles());
}

double time_call(u32 *paths, bool timeline)
{
	u32 jobs = *paths / JOB_CALLS;
	u16 *scripts = calloc(jobs, JOB_LENGTH * sizeof(*scripts));
	struct kprof_cpu *cpu = new_cpu(*paths);
	double hooked_ns = 1e9, plain_ns = 1e9;

	if (!scripts || kprof_ring_init(&cpu->timeline, 0, 64 << 20, sizeof(struct kprof_timeline_row)))
		abort();
	srandom(1);
	for (u32 job = 0; job < jobs; job++)
		write_job(scripts + (size_t)job * JOB_LENGTH, job);
	start_hook(cpu, timeline);
	for (unsigned int round = 0; round < ROUNDS; round++) {
		hooked_ns = min(hooked_ns, time_jobs(run_hooked, scripts, jobs, &cpu->timeline));
		plain_ns = min(plain_ns, time_jobs(run_plain, scripts, jobs, &cpu->timeline));
	}

	assert(kprof_hook.returns == (u64)ROUNDS * JOBS_TIMED * JOB_CALLS);
	assert(!cpu->tree.cut && !cpu->calls.off_timeline);
	*paths = cpu->tree.size;
	kprof_ring_destroy(&cpu->timeline);
	kprof_tree_destroy(&cpu->tree);
	free(cpu);
	free(scripts);
	return hooked_ns - plain_ns;
}
