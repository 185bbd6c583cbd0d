/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_MEMORY_H
#define KPROF_MEMORY_H

#include <linux/mm.h>
#include <linux/sizes.h>

/*
 * Asked before each large allocation. vmalloc() would sooner call the OOM
 * killer than fail, and no profile is worth that.
 */
static inline bool kprof_memory_can_spare(u64 bytes)
{
	unsigned long reserve = min_t(unsigned long, totalram_pages() / 32, SZ_128M >> PAGE_SHIFT);

	return (bytes >> PAGE_SHIFT) + reserve < si_mem_available();
}

#endif
