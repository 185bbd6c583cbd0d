/* SPDX-License-Identifier: GPL-2.0 */
/* record --every: one capture, saved as a profile for each interval. */
#ifndef KPROF_SERIES_H
#define KPROF_SERIES_H

#include "capture/settings.h"
#include "workload.h"

struct kprof_series {
	char *every_text;
	char *format_text;
	char *keep_text;

	uint64_t every_ns;	/* 0 without --every */
	uint64_t keep_bytes;
	unsigned int format;
};

/* Adds the options to @context. After it has parsed them, resolve. */
struct kprof_series *kprof_series_new(GOptionContext *context);
bool kprof_series_resolve(struct kprof_series *series, struct kprof_settings *settings,
			  GError **error);
/* @directory may be NULL for the default. */
bool kprof_series_record(const struct kprof_series *series, const struct kprof_settings *settings,
			 struct kprof_workload *workload, const char *directory, GError **error);
void kprof_series_free(struct kprof_series *series);
KPROF_DEFINE_AUTO(kprof_series);

#endif
