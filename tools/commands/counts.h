/* SPDX-License-Identifier: GPL-2.0 */
/* The output of kprofctl stat. */
#ifndef KPROF_COUNTS_H
#define KPROF_COUNTS_H

#include "capture/tally.h"

struct kprof_counts {
	const struct kprof_events *events;
	const GArray *cpus;	/* struct kprof_cpu_tally */
	bool per_cpu;
	bool follows_threads;
	uint64_t end_ns;	/* since the start */
	uint64_t duration_ns;
};

void kprof_counts_print(const struct kprof_counts *counts);
/* One object on one line. */
void kprof_counts_print_json(const struct kprof_counts *counts);

#endif
