/* SPDX-License-Identifier: GPL-2.0 */
/* A set of counters for kprofctl stat: each event on each CPU, for each thread in scope. */
#ifndef KPROF_TALLY_H
#define KPROF_TALLY_H

#include "counter.h"
#include "events.h"
#include "scope.h"
#include "util/cleanup.h"

struct kprof_cpu_tally {
	unsigned int cpu;
	bool has_event[KPROF_MAX_EVENTS];
	struct kprof_reading readings[KPROF_MAX_EVENTS];
};

struct kprof_tally;

/* Fails if an event opens on no CPU. */
struct kprof_tally *kprof_tally_open(const struct kprof_events *events,
				     const struct kprof_scope *scope, GError **error);
/* Returns struct kprof_cpu_tally, with what was counted since the last call. */
const GArray *kprof_tally_take(struct kprof_tally *tally);
void kprof_tally_free(struct kprof_tally *tally);
KPROF_DEFINE_AUTO(kprof_tally);

#endif
