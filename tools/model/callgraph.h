/* SPDX-License-Identifier: GPL-2.0 */
/* Who calls whom, with the weight that was measured along each arc. */
#ifndef KPROF_CALLGRAPH_H
#define KPROF_CALLGRAPH_H

#include "model.h"

/*
 * The weight of a recursive callee goes to the arc by which it was first
 * entered, so the arcs into a function sum to its own figures.
 */
struct kprof_arc {
	uint32_t caller;	/* KPROF_PATH_TOP if the callee is outermost */
	uint32_t callee;
	struct kprof_bin bin;	/* the count is of calls, or of samples that pass */
};

struct kprof_vertex {
	GPtrArray *callers;	/* struct kprof_arc; NULL if the function was not seen */
	GPtrArray *callees;
	uint32_t cycle;		/* from 1, or 0 */
};

/* Functions that all reach each other. The count is of the calls from outside. */
struct kprof_cycle {
	struct kprof_bin bin;
	uint64_t inner_count;
};

struct kprof_callgraph {
	struct kprof_arc *arcs;
	uint32_t arc_count;
	struct kprof_vertex *vertices;	/* by function */
	uint32_t size;
	GArray *cycles;			/* struct kprof_cycle; the first is unused */
};

struct kprof_callgraph *kprof_callgraph_new(const struct kprof_model *model, unsigned int metric);
void kprof_callgraph_free(struct kprof_callgraph *graph);
KPROF_DEFINE_AUTO(kprof_callgraph);

/* The arcs into a function lie far apart. Asked for at once, they wait for memory together. */
static inline void kprof_vertex_prefetch(const struct kprof_vertex *vertex)
{
	for (unsigned int i = 0; i < vertex->callers->len; i++)
		__builtin_prefetch(vertex->callers->pdata[i]);
}

#endif
