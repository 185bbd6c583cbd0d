/* SPDX-License-Identifier: GPL-2.0 */
/* The calls of a profile that was taken with --timeline and read with its samples. */
#ifndef KPROF_TIMELINE_H
#define KPROF_TIMELINE_H

#include "profile.h"
#include "util/error.h"

/* One call. The slices of one task, or of one kind of interrupt on one CPU, nest. */
struct kprof_slice {
	const struct kprof_path_row *call;	/* for kprof_function_of() */
	/* A task's, with its name at the call's end, or else IDLE, SOFTIRQ or HARDIRQ. */
	const struct kprof_path_row *root;
	uint32_t cpu;		/* on which it ended */
	uint32_t tid;		/* for an interrupt, of the task that it hit */
	uint64_t start_ns;	/* CLOCK_MONOTONIC, like the samples */
	uint64_t duration_ns;	/* with sleep, interrupts and the hook's overhead */
	double cpu_ns;		/* without them */
	bool unfinished;	/* the capture or its record ended first, and so does the slice */
};

typedef void kprof_slice_fn(const struct kprof_slice *slice, void *data);

/*
 * Gives each call as it ends, so callees come before their callers. Does nothing
 * without profile->capture.timeline; fails on a damaged record or a filtered profile.
 */
bool kprof_timeline_walk(const struct kprof_profile *profile, kprof_slice_fn *visit, void *data,
			 GError **error);

#endif
