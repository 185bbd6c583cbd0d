/* SPDX-License-Identifier: GPL-2.0 */
/* Zeroed memory for code that cannot call an allocator. It is freed all at once. */
#ifndef KPROF_ARENA_H
#define KPROF_ARENA_H

#include <linux/llist.h>

struct kprof_arena {
	struct llist_head spare;
	struct llist_head used;
	atomic_t spare_count;
	unsigned int chunk_count;
	void *next;
	void *end;
};

/* These two sleep. */
int kprof_arena_replenish(struct kprof_arena *arena);
void kprof_arena_destroy(struct kprof_arena *arena);

/* Any context; callers exclude each other. The result starts a cache line, or is NULL. */
void *kprof_arena_take(struct kprof_arena *arena, size_t size);
bool kprof_arena_is_low(const struct kprof_arena *arena);
size_t kprof_arena_bytes(const struct kprof_arena *arena);

#endif
