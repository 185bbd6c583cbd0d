/* SPDX-License-Identifier: GPL-2.0 */
/* Sums profiles: paths meet by CPU number and by name, wherever the code was loaded. */
#ifndef KPROF_MERGE_H
#define KPROF_MERGE_H

#include "profile.h"
#include "util/error.h"

/* The build ID of an image that the profiles had in different builds. */
#define KPROF_MIXED_BUILDS "mixed"

struct kprof_merger {
	struct kprof_profile *sum;
	unsigned int count;
	GHashTable *symbols;	/* identity -> symbol */
	GHashTable *names;	/* image and name -> symbol, or 0 if there are several */
	GHashTable *indexes;	/* CPU -> its path index */
};

struct kprof_merger *kprof_merger_new(void);
/* Fails if @profile measures something other than those before it. */
bool kprof_merger_add(struct kprof_merger *merger, const struct kprof_profile *profile,
		      GError **error);
void kprof_merger_free(struct kprof_merger *merger);
KPROF_DEFINE_AUTO(kprof_merger);

#endif
