/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Seeds stand for the functions that a task was already in when it was first
 * seen. Their returns are not hooked, since they may be entry code or assembly
 * with conventions of its own; they are dropped once the stack shows them gone.
 */
#ifndef KPROF_SEED_H
#define KPROF_SEED_H

#include "shadow.h"

void kprof_seeds_plant(struct kprof_shadow *shadow);

/* Both return the new top. */
struct kprof_frame *kprof_seeds_expire(struct kprof_shadow *shadow, struct kprof_frame *top,
				       const void *stack_position);
struct kprof_frame *kprof_seeds_expire_site(struct kprof_shadow *shadow, struct kprof_frame *top,
					    unsigned long site);

#endif
