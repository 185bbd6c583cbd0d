/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a profile has measured: the exact engine's time, if it ran, and then each event.
 * Of allocations, those figures that are bytes and blocks.
 */
#ifndef KPROF_METRIC_H
#define KPROF_METRIC_H

#include "profile.h"

#define KPROF_MAX_METRICS	(KPROF_MAX_EVENTS + 1)
#define KPROF_EXACT_TIME	(-1)

struct kprof_metric {
	const char *name;
	int event;		/* an index, or KPROF_EXACT_TIME */
	double ns_per_unit;	/* 0 if the weights are not time */
	bool is_bytes;
	bool is_level;		/* describes one moment, and so has no share in an interval */
	const char *count_name;	/* what is counted beside the weight: calls, samples or blocks */
};

unsigned int kprof_metric_count(const struct kprof_profile *profile);
struct kprof_metric kprof_metric(const struct kprof_profile *profile, unsigned int index);

/* In nanoseconds if the metric is time, and else in events. */
static inline double kprof_metric_scale(const struct kprof_metric *metric, double weight)
{
	return metric->ns_per_unit > 0 ? weight * metric->ns_per_unit : weight;
}

static inline bool kprof_metric_weighs(const struct kprof_metric *metric,
				       const struct kprof_path_row *path)
{
	return metric->event == (path->kind == KPROF_PATH_SAMPLE ? path->event : KPROF_EXACT_TIME);
}

#endif
