/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a CPU's tree so that each path is in it once. */
#ifndef KPROF_INTERN_H
#define KPROF_INTERN_H

#include "profile.h"

/* An index serves one CPU, all of whose paths must be added through it. */
GHashTable *kprof_path_index_new(void);
uint32_t kprof_path_intern(GHashTable *index, struct kprof_cpu_profile *cpu,
			   const struct kprof_path_row *path);

#endif
