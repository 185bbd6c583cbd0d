/* SPDX-License-Identifier: GPL-2.0 */
/* The allocation engine and its fixture, in a guest. */
#ifndef LIB_ALLOCATIONS_H
#define LIB_ALLOCATIONS_H

#include "fixture/allocations.h"
#include "support.h"

/* Loads the fixture afresh. */
void load_allocations(void);
void allocate(enum allocation_pattern pattern, unsigned long argument);
/* --view alloc of kprof.data; fails unless allocations = frees + live + untracked. */
struct json_object *report_sites(const char *options);

#endif
