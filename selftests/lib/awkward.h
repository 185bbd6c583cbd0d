/* SPDX-License-Identifier: GPL-2.0 */
/* Profiles that are hard to export. */
#ifndef AWKWARD_H
#define AWKWARD_H

#include "synthetic.h"

/* Names that mean something in one format or another. The list ends with NULL. */
extern const char *const awkward_names[];

/*
 * Name N, from 1, is a task, a function and a module. The task calls the
 * function N times, for N us in all, through "entry", which has no weight.
 */
struct kprof_profile *awkward_profile(enum kprof_engine_id engine);
/* Random paths. An exact one has a clock that does not divide, and paths below zero. */
struct kprof_profile *noisy_profile(uint32_t seed, unsigned int paths);
/* Turns a sampler's profile into the allocation engine's: each figure is the weight and samples. */
struct kprof_profile *as_allocations(struct kprof_profile *profile);

#endif
