/* SPDX-License-Identifier: GPL-2.0 */
/* The three ways in which the engine hears from the allocators. All of these sleep. */
#ifndef KPROF_PROBES_H
#define KPROF_PROBES_H

#include <linux/types.h>

/* events.c: the kmem tracepoints. */
int kprof_alloc_events_attach(void);
void kprof_alloc_events_detach(void);

/* frees.c: ftrace, on the frees that fire none. */
int kprof_alloc_frees_attach(void);
void kprof_alloc_frees_detach(void);

/* returns.c: kretprobes, on the allocations that fire none or are not simply new. */
int kprof_alloc_returns_attach(void);
void kprof_alloc_returns_detach(void);
u64 kprof_alloc_returns_missed(void);

#endif
