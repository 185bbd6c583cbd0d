/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's ring of rows: one writer, in any context, and one reader at a time.
 * Reading does not consume, so a dump that fails can be repeated.
 */
#ifndef KPROF_RING_H
#define KPROF_RING_H

#include <linux/log2.h>
#include <linux/vmalloc.h>

#include "memory.h"

struct kprof_ring {
	void *rows;
	u64 capacity;	/* a power of two, or 0 if no rows are wanted */
	u64 head;	/* rows ever written */
	u64 tail;	/* rows that the reader has released */
	size_t row_size;
};

static inline int kprof_ring_init(struct kprof_ring *ring, int cpu, u32 bytes, size_t row_size)
{
	if (!kprof_memory_can_spare(bytes))
		return -ENOMEM;
	ring->row_size = row_size;
	ring->capacity = rounddown_pow_of_two(bytes / row_size);
	ring->rows = vmalloc_node(ring->capacity * row_size, cpu_to_node(cpu));
	return ring->rows ? 0 : -ENOMEM;
}

static inline void kprof_ring_destroy(struct kprof_ring *ring)
{
	vfree(ring->rows);
}

static inline size_t kprof_ring_bytes(const struct kprof_ring *ring)
{
	return ring->capacity * ring->row_size;
}

static inline void *kprof_ring_row(const struct kprof_ring *ring, u64 position)
{
	return ring->rows + (position & (ring->capacity - 1)) * ring->row_size;
}

/* Whether the row at the head may be filled. */
static inline bool kprof_ring_has_room(const struct kprof_ring *ring)
{
	/* Pairs with kprof_ring_release(): a row is overwritten only after it was read. */
	return ring->head - smp_load_acquire(&ring->tail) < ring->capacity;
}

static inline void kprof_ring_publish(struct kprof_ring *ring)
{
	/* Pairs with kprof_ring_head(). */
	smp_store_release(&ring->head, ring->head + 1);
}

static inline u64 kprof_ring_head(const struct kprof_ring *ring)
{
	/* Pairs with the release in kprof_ring_publish(). */
	return smp_load_acquire(&ring->head);
}

static inline void kprof_ring_copy(const struct kprof_ring *ring, u64 first, void *rows, u64 count)
{
	u64 before_wrap = min(count, ring->capacity - (first & (ring->capacity - 1)));

	memcpy(rows, kprof_ring_row(ring, first), before_wrap * ring->row_size);
	memcpy(rows + before_wrap * ring->row_size, ring->rows,
	       (count - before_wrap) * ring->row_size);
}

static inline void kprof_ring_release(struct kprof_ring *ring, u64 position)
{
	position = clamp(position, ring->tail, kprof_ring_head(ring));
	/* Pairs with the acquire in kprof_ring_has_room(). */
	smp_store_release(&ring->tail, position);
}

#endif
