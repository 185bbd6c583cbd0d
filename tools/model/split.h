/* SPDX-License-Identifier: GPL-2.0 */
/* Parts of a profile. Each is a profile itself, and borrows the text of the whole. */
#ifndef KPROF_SPLIT_H
#define KPROF_SPLIT_H

#include "profile.h"
#include "util/error.h"

enum kprof_facet {
	KPROF_FACET_IMAGE,	/* of the code that was running */
	KPROF_FACET_TASK,
	KPROF_FACET_CPU,
	KPROF_FACET_CONTEXT,
	KPROF_FACET_COUNT
};

/* Both end with NULL. */
extern const char *const kprof_facet_names[];
extern const char *const kprof_context_names[];

struct kprof_part {
	char *name;
	struct kprof_profile *profile;
};

/* One struct kprof_part for each value of @facet that has any weight. Fails past spare_bytes. */
GPtrArray *kprof_profile_split(const struct kprof_profile *profile, enum kprof_facet facet,
			       GError **error);
/* The paths whose value of @facet matches one of @patterns. */
struct kprof_profile *kprof_profile_select(const struct kprof_profile *profile,
					   enum kprof_facet facet, char *const *patterns);

/* Refuses a facet that the profile's engine does not keep. */
bool kprof_facet_check(const struct kprof_profile *profile, enum kprof_facet facet, GError **error);

#endif
