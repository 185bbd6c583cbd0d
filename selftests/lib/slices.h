/* SPDX-License-Identifier: GPL-2.0 */
/* The timeline of kprof.data. */
#ifndef SLICES_H
#define SLICES_H

#include "model/timeline.h"

/* An array of struct kprof_slice: the calls of @function that returned, or with NULL of any. */
GArray *slices_of(const char *function);

static inline const struct kprof_slice *slice_at(const GArray *slices, unsigned int index)
{
	return &g_array_index(slices, struct kprof_slice, index);
}

#endif
