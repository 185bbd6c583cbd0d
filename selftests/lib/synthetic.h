/* SPDX-License-Identifier: GPL-2.0 */
/* Profiles made by hand or at random, for tests that need no kernel. A cycle is a nanosecond. */
#ifndef SYNTHETIC_H
#define SYNTHETIC_H

#include "model/profile.h"

/* The sampler's has one event, the timer. */
struct kprof_profile *new_profile(enum kprof_engine_id engine);
uint32_t add_symbol(struct kprof_profile *profile, const char *image, const char *name);
/* Returns the new path. @symbol is ignored for kinds without code. */
uint32_t add_path(struct kprof_cpu_profile *cpu, uint32_t parent, enum kprof_path_kind kind,
		  uint32_t symbol, int64_t weight, uint64_t count);
/*
 * Adds weight at the end of @chain, such as "read vfs_read ext4:ext4_read+16", under @root.
 * Names that the profile has already are reused, but paths are not.
 */
uint32_t add_chain(struct kprof_profile *profile, uint32_t cpu, uint32_t root, const char *chain,
		   int64_t weight, uint64_t count);
/* @task is ignored for kinds without a name. */
uint32_t add_root(struct kprof_profile *profile, uint32_t cpu, enum kprof_path_kind kind,
		  const char *task);
/* Adds symbols, paths, weight and a fresh set of samples, as a drain would. */
void grow_at_random(struct kprof_profile *profile, GRand *random, unsigned int paths);
void save(const struct kprof_profile *profile, const char *path);

#endif
