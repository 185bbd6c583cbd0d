/* SPDX-License-Identifier: GPL-2.0 */
/* The numbered entries of gprof's call graph: every function and cycle, by falling total. */
#ifndef KPROF_ENTRIES_H
#define KPROF_ENTRIES_H

#include "model/callgraph.h"
#include "view.h"

struct kprof_entry {
	char *name;
	struct kprof_bin bin;	/* the count leaves out the inner calls */
	uint64_t inner_count;	/* calls from itself, or within the cycle */
	uint32_t index;		/* from 1 */
	uint32_t function;
	uint32_t cycle;		/* that it is or is in, numbered by rank; or 0 */
	GPtrArray *members;	/* struct kprof_entry, if it is a cycle */
	bool shown;
};

struct kprof_entries {
	struct kprof_callgraph *graph;
	GPtrArray *list;
	struct kprof_entry **of_function;	/* NULL for the top */
};

/* Sorts each function's callers lightest first, and its callees heaviest first. */
struct kprof_entries *kprof_entries_new(const struct kprof_report *report);
void kprof_entries_free(struct kprof_entries *entries);
KPROF_DEFINE_AUTO(kprof_entries);

#endif
