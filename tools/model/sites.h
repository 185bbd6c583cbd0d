/* SPDX-License-Identifier: GPL-2.0 */
/* An allocation profile's figures, summed by call stack. */
#ifndef KPROF_SITES_H
#define KPROF_SITES_H

#include "model.h"

struct kprof_site_frame {
	char *text;		/* "name+0x10 [module]" */
	uint32_t function;
};

struct kprof_amount {
	uint64_t bytes;
	uint64_t blocks;
};

struct kprof_site {
	struct kprof_amount total, at_end, at_peak;
	struct kprof_amount most;	/* own peak */
	uint64_t granted_bytes;
	uint64_t page_blocks, vmalloc_blocks;
	uint64_t deaths;
	double lifetimes_ns;	/* of the dead */
	double ages_ns;		/* of the live */
	bool most_is_sum;	/* of peaks that came at different times: an upper bound */
	unsigned int depth;
	uint32_t stack[];	/* frames, innermost first */
};

struct kprof_sites {
	GArray *frames;		/* struct kprof_site_frame */
	GPtrArray *list;	/* struct kprof_site, each with another stack */
	struct kprof_site *all;
};

/* Stacks that agree in their innermost @max_depth frames make one site. */
struct kprof_sites *kprof_sites_new(const struct kprof_model *model, uint64_t max_depth);
void kprof_sites_free(struct kprof_sites *sites);
KPROF_DEFINE_AUTO(kprof_sites);

/* Refuses the profile of another engine. */
bool kprof_sites_check(const struct kprof_profile *profile, GError **error);

static inline const struct kprof_site_frame *kprof_site_frame(const struct kprof_sites *sites,
							      uint32_t id)
{
	return &g_array_index(sites->frames, struct kprof_site_frame, id);
}

#endif
