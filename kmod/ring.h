/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's ring of timestamped samples: one writer, one reader at a time.
 * Reading does not consume, so a dump that fails can be repeated.
 */
#ifndef KPROF_RING_H
#define KPROF_RING_H

#include <linux/log2.h>
#include <linux/vmalloc.h>
#include <uapi/linux/kprof.h>

struct kprof_ring {
	struct kprof_sample_row *rows;
	u64 capacity;	/* a power of two, or 0 if no samples are wanted */
	u64 head;	/* rows ever written */
	u64 tail;	/* rows that the reader has released */
	u64 dropped;
};

static inline int kprof_ring_init(struct kprof_ring *ring, int cpu, u32 bytes)
{
	ring->capacity = rounddown_pow_of_two(bytes / sizeof(*ring->rows));
	ring->rows = vmalloc_node(ring->capacity * sizeof(*ring->rows), cpu_to_node(cpu));
	return ring->rows ? 0 : -ENOMEM;
}

static inline void kprof_ring_destroy(struct kprof_ring *ring)
{
	vfree(ring->rows);
}

static inline struct kprof_sample_row *kprof_ring_row(const struct kprof_ring *ring, u64 position)
{
	return &ring->rows[position & (ring->capacity - 1)];
}

/* Any context, NMI included. */
static inline void kprof_ring_push(struct kprof_ring *ring, struct kprof_sample_row row)
{
	/* Pairs with kprof_ring_release(): the row is overwritten only after it was read. */
	if (ring->head - smp_load_acquire(&ring->tail) >= ring->capacity) {
		ring->dropped += !!ring->capacity;
		return;
	}
	*kprof_ring_row(ring, ring->head) = row;
	/* Pairs with kprof_ring_head(). */
	smp_store_release(&ring->head, ring->head + 1);
}

static inline u64 kprof_ring_head(const struct kprof_ring *ring)
{
	/* Pairs with the release in kprof_ring_push(). */
	return smp_load_acquire(&ring->head);
}

static inline void kprof_ring_release(struct kprof_ring *ring, u64 position)
{
	position = clamp(position, ring->tail, kprof_ring_head(ring));
	/* Pairs with the acquire in kprof_ring_push(). */
	smp_store_release(&ring->tail, position);
}

#endif
