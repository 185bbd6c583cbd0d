/* SPDX-License-Identifier: GPL-2.0 */
/* Members of the objects in a streamed JSON array. */
#ifndef KPROF_MEMBERS_H
#define KPROF_MEMBERS_H

#include "view.h"

struct kprof_members {
	struct kprof_metric metric;
	const struct kprof_functions *functions;
	GHashTable *quoted;	/* by the address of a name */
};

struct kprof_members kprof_members_of(const struct kprof_report *report);
void kprof_members_clear(struct kprof_members *members);

/* Each appends @before first. @name must outlive @members. */
void kprof_members_text(const struct kprof_members *members, GString *text, const char *before,
			const char *name);
void kprof_members_percent(GString *text, const char *before, double part, double whole);
/* Appends ', "KEY_ns": N' if the metric is time, and else ', "KEY": N'. */
void kprof_members_weight(const struct kprof_members *members, GString *text, const char *key,
			  double weight);

#endif
