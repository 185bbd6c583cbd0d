/* SPDX-License-Identifier: GPL-2.0 */
/* Weight by address. */
#ifndef KPROF_SPOTS_H
#define KPROF_SPOTS_H

#include "model.h"

/* A sampled PC in @function or, in a profile without samples, a site that calls @function. */
struct kprof_spot {
	uint32_t function;
	struct kprof_location location;
	struct kprof_bin bins[];	/* one for each metric */
};

/* struct kprof_spot, by function and then by address. */
GPtrArray *kprof_spots_new(const struct kprof_model *model);
/* The index of the first spot of @function, or of where it would be. */
unsigned int kprof_spots_find(const GPtrArray *spots, uint32_t function);

static inline bool kprof_spots_are_call_sites(const struct kprof_model *model)
{
	return kprof_profile_is_exact(model->profile) && !model->profile->capture.event_count;
}

#endif
