/* SPDX-License-Identifier: GPL-2.0 */
/* Brings a profile up to date with the module's capture. */
#ifndef KPROF_DRAIN_H
#define KPROF_DRAIN_H

#include "link.h"
#include "model/profile.h"

enum kprof_sample_handling {
	KPROF_SAMPLES_LEAVE,
	KPROF_SAMPLES_COPY,
	KPROF_SAMPLES_TAKE,	/* at the next drain, the module may reuse their space */
};

/* The description and each CPU's counts; no tables. */
bool kprof_drain_counts(struct kprof_link *link, struct kprof_profile *profile, GError **error);
/* Everything. The profile's samples and timeline are replaced by what came after them. */
bool kprof_drain(struct kprof_link *link, struct kprof_profile *profile,
		 enum kprof_sample_handling handling, GError **error);

#endif
