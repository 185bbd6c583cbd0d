/* SPDX-License-Identifier: GPL-2.0 */
/* Samples over time, joined for as long as they stay inside one function. */
#ifndef KPROF_RUNS_H
#define KPROF_RUNS_H

#include "model.h"

/* An eighth of a microsecond is exact in floating point, so runs that touch never overlap there. */
#define KPROF_RUN_GRAIN_NS 125

/* The runs of one track nest. */
struct kprof_run {
	uint32_t function;
	const struct kprof_path_row *root;
	uint32_t cpu;
	uint32_t tid;
	uint64_t start_ns;	/* after the origin */
	uint64_t duration_ns;
	uint64_t samples;
};

typedef void kprof_run_fn(const struct kprof_run *run, void *data);

/*
 * Gives each run as it ends. Of those that end together the caller comes first,
 * which is how viewers tell it from a callee as long. No sample is before @origin_ns.
 */
void kprof_runs_walk(const struct kprof_model *model, unsigned int metric, uint64_t origin_ns,
		     kprof_run_fn *visit, void *data);

/* A track is a task, or any other kind of root on one CPU. */
static inline uint64_t kprof_track_of(const struct kprof_path_row *root, uint32_t cpu, uint32_t tid)
{
	return kprof_path_has_task_name(root) ? tid : (uint64_t)root->kind << 32 | cpu;
}

#endif
