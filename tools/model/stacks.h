/* SPDX-License-Identifier: GPL-2.0 */
/* The table that exports write out: each call chain once, with all that it weighs. */
#ifndef KPROF_STACKS_H
#define KPROF_STACKS_H

#include "model.h"

enum kprof_unit {
	KPROF_UNIT_COUNT,
	KPROF_UNIT_NS,
	KPROF_UNIT_BYTES,
};

/*
 * A metric, or what is counted beside it. The figures are whole numbers, never
 * below zero. They add up to the flat report's 100% exactly, and to each
 * function's self weight within one.
 */
struct kprof_column {
	char *name;
	enum kprof_unit unit;
	uint64_t sum;
	uint64_t *self;		/* by stack */
};

/* A frame is a function or, from function_count on, the name of a task. */
struct kprof_stack {
	uint32_t parent;
	uint32_t frame;
	uint32_t depth;
};

/* Depth first, from the top at depth 0. CPUs and call sites are joined, and no leaf is empty. */
struct kprof_stacks {
	struct kprof_stack *list;
	uint32_t size;
	uint32_t function_count;
	GPtrArray *labels;	/* by frame */
	unsigned int column_count;
	struct kprof_column columns[2 * KPROF_MAX_METRICS];	/* each metric, then its count */
};

struct kprof_stacks *kprof_stacks_new(const struct kprof_model *model);
void kprof_stacks_free(struct kprof_stacks *stacks);
KPROF_DEFINE_AUTO(kprof_stacks);

/* The column that @name stands for, or the first if that is NULL. */
bool kprof_stacks_find_column(const struct kprof_model *model, const char *name,
			      unsigned int *column, GError **error);
/* Whether any column has weight on the stack itself. */
bool kprof_stack_weighs(const struct kprof_stacks *stacks, uint32_t id);
const char *kprof_unit_name(enum kprof_unit unit);

static inline bool kprof_frame_is_task(const struct kprof_stacks *stacks, uint32_t frame)
{
	return frame >= stacks->function_count;
}

#endif
