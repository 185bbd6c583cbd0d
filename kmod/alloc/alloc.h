/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The allocation engine. Kbuild defines CONFIG_KPROF_ALLOC if it is built.
 *
 *	events.c  -+                          +-> sites.c   each call chain's figures
 *	frees.c   -+-> clerk.c --> ledger.c --+
 *	returns.c -+                          +-> live.c    each live block
 *
 * A block may be freed on any CPU, so all CPUs share both tables.
 */
#ifndef KPROF_ALLOC_H
#define KPROF_ALLOC_H

#include "../capture.h"

extern const struct kprof_engine kprof_alloc_engine;

#endif
