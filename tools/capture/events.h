/* SPDX-License-Identifier: GPL-2.0 */
/* Event names: perf's generic ones, raw codes, and libpfm4's for this CPU. */
#ifndef KPROF_EVENTS_H
#define KPROF_EVENTS_H

#include <linux/kprof.h>

#include "util/error.h"

struct kprof_events {
	unsigned int count;
	struct kprof_event list[KPROF_MAX_EVENTS];
};

struct kprof_known_event {
	struct kprof_event event;
	const char *group;
	const char *summary;
};

/* *@names holds the values of -e, and may be NULL. */
bool kprof_events_resolve(struct kprof_events *events, char ***names, GError **error);
/* Returns struct kprof_known_event, whether or not this machine can count them. */
GArray *kprof_events_known(void);
/* Adds the nearest names to @error's message; with @usable, only ones that count here. */
void kprof_events_suggest(const char *name, bool usable, GError *error);

#endif
