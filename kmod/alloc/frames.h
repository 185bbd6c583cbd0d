/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the allocators' own frames from their callers', by name. */
#ifndef KPROF_FRAMES_H
#define KPROF_FRAMES_H

#include "../unwind.h"

#define KPROF_FRAME_CACHE_BITS	12

enum kprof_allocator {
	KPROF_SLAB,
	KPROF_PAGES,
	KPROF_VMALLOC,
	KPROF_ALLOCATORS
};

struct kprof_frames {
	unsigned long addresses[1 << KPROF_FRAME_CACHE_BITS];
	u8 roles[1 << KPROF_FRAME_CACHE_BITS];
	char name[KSYM_SYMBOL_LEN];
};

/*
 * The index in @chain of the code that asked for the memory, or -1 if that is
 * an allocator or kprof. Any context; callers exclude each other.
 */
int kprof_frames_find_caller(struct kprof_frames *frames, const struct kprof_chain *chain,
			     enum kprof_allocator allocator);

#endif
