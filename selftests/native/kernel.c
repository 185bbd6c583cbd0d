// SPDX-License-Identifier: GPL-2.0
/* What kernel.h declares, and the module's cold paths that the hot ones can reach. */
#include <time.h>

#include "exact/latency.h"
#include "exact/nmi.h"
#include "exact/pool.h"
#include "exact/seed.h"
#include "native.h"

static struct task_struct task = { .pid = 1, .comm = "native" };
struct task_struct *current = &task;
int native_preempt_count;

void *zeroed_pages(size_t size)
{
	void *pages = aligned_alloc(PAGE_SIZE, DIV_ROUND_UP(size, PAGE_SIZE) * PAGE_SIZE);

	return pages ? memset(pages, 0, size) : NULL;
}

u64 ktime_get_mono_fast_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

double cpu_time_ns(void)
{
	return (double)clock() * 1e9 / CLOCKS_PER_SEC;
}

struct kprof_cpu *new_cpu(u32 paths)
{
	struct kprof_cpu *cpu = calloc(1, sizeof(*cpu));
	static struct kprof_capture capture = {
		.hz = KPROF_DEFAULT_HZ, .scope.all_tasks = true, .symbols.generation = 1,
	};

	/* Nothing grows the tree later. */
	if (!cpu || kprof_tree_init(&cpu->tree, 0, KPROF_MAX_PATHS, 2 * paths + KPROF_BURST_NODES, NULL,
				    &capture.symbols))
		abort();
	cpu->capture = &capture;
	cpu->running = true;
	return cpu;
}

/* The benchmarks have no seeds, NMIs, latencies, generated code, scope or other tasks. */
void kprof_nmi_rehook(struct kprof_hook *hook, unsigned long *slot)
{
}

bool kprof_symbols_has_program(struct kprof_symbols *symbols, u64 key)
{
	abort();
}

u64 kprof_symbols_identify(unsigned long address, char scratch[KSYM_SYMBOL_LEN])
{
	abort();
}

struct kprof_frame *kprof_seeds_expire(struct kprof_shadow *shadow, struct kprof_frame *top,
				       const void *stack_position)
{
	abort();
}

struct kprof_frame *kprof_seeds_expire_site(struct kprof_shadow *shadow, struct kprof_frame *top,
					    unsigned long site)
{
	abort();
}

void kprof_latency_record(struct kprof_hook *hook, const struct kprof_frame *frame, u64 paused_at)
{
	abort();
}

struct kprof_shadow *kprof_pool_find(const struct task_struct *other)
{
	abort();
}

bool kprof_scope_selects(const struct kprof_scope *scope, struct task_struct *other)
{
	abort();
}

struct kprof_node *kprof_exact_interrupted_path(unsigned long pc, bool in_own_interrupt)
{
	abort();
}
