/* SPDX-License-Identifier: GPL-2.0 */
/* The options that describe a capture, shared by start, record and top. */
#ifndef KPROF_SETTINGS_H
#define KPROF_SETTINGS_H

#include "events.h"
#include "scope.h"
#include "util/cleanup.h"

struct kprof_settings {
	char *hz_text;
	char *period_text;
	char *buffer_text;
	char *max_paths_text;
	char *max_live_text;
	char **event_names;
	char **only;
	char **skip;
	char **latency;
	gboolean timeline;
	gboolean alloc;

	uint64_t hz;
	uint64_t period;	/* 0 unless fixed */
	uint64_t ring_bytes;	/* 0 keeps only totals */
	uint64_t max_paths;
	uint64_t max_live;	/* 0 leaves it to the module */
	struct kprof_events events;
	struct kprof_scope scope;
};

/* Adds the options to @context. After it has parsed them, resolve. */
struct kprof_settings *kprof_settings_new(GOptionContext *context);
bool kprof_settings_resolve(struct kprof_settings *settings, GError **error);
bool kprof_settings_given(const struct kprof_settings *settings);
/* How often a recorder must drain so that nothing is dropped. */
uint64_t kprof_settings_drain_interval_ns(const struct kprof_settings *settings);
void kprof_settings_free(struct kprof_settings *settings);
KPROF_DEFINE_AUTO(kprof_settings);

#endif
