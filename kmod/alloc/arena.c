// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "../memory.h"
#include "arena.h"

#define SPARE_CHUNKS	8

struct chunk {
	struct llist_node link;
	u8 room[SZ_256K - SMP_CACHE_BYTES] ____cacheline_aligned;
};

bool kprof_arena_is_low(const struct kprof_arena *arena)
{
	return atomic_read(&arena->spare_count) < SPARE_CHUNKS;
}

size_t kprof_arena_bytes(const struct kprof_arena *arena)
{
	return READ_ONCE(arena->chunk_count) * sizeof(struct chunk);
}

int kprof_arena_replenish(struct kprof_arena *arena)
{
	while (kprof_arena_is_low(arena)) {
		struct chunk *chunk = kprof_memory_can_spare(sizeof(*chunk)) ?
				      vzalloc(sizeof(*chunk)) : NULL;

		if (!chunk)
			return -ENOMEM;
		WRITE_ONCE(arena->chunk_count, arena->chunk_count + 1);
		llist_add(&chunk->link, &arena->spare);
		atomic_inc(&arena->spare_count);
	}
	return 0;
}

void *kprof_arena_take(struct kprof_arena *arena, size_t size)
{
	size = ALIGN(size, SMP_CACHE_BYTES);
	if (arena->end - arena->next < size) {
		struct llist_node *link = llist_del_first(&arena->spare);
		struct chunk *chunk;

		if (!link)
			return NULL;
		atomic_dec(&arena->spare_count);
		__llist_add(link, &arena->used);
		chunk = llist_entry(link, struct chunk, link);
		arena->next = chunk->room;
		arena->end = chunk + 1;
	}
	arena->next += size;
	return arena->next - size;
}

static void free_chunks(struct llist_head *list)
{
	struct chunk *chunk, *next;

	llist_for_each_entry_safe(chunk, next, __llist_del_all(list), link)
		vfree(chunk);
}

void kprof_arena_destroy(struct kprof_arena *arena)
{
	free_chunks(&arena->spare);
	free_chunks(&arena->used);
}
