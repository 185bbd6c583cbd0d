// SPDX-License-Identifier: GPL-2.0
#include "metric.h"

static const struct {
	const char *name;
	bool is_level;
} figures[] = {
	[KPROF_FIGURE_TOTAL] = { "tot-bytes-allocd", false },
	[KPROF_FIGURE_AT_END] = { "end-bytes-live", true },
	[KPROF_FIGURE_AT_PEAK] = { "peak-bytes-live", true },
	[KPROF_FIGURE_MAX] = { "max-bytes-live", true },
	[KPROF_FIGURE_GRANTED] = { "tot-bytes-granted", false },
};

unsigned int kprof_metric_count(const struct kprof_profile *profile)
{
	if (kprof_profile_is_alloc(profile))
		return G_N_ELEMENTS(figures);
	return kprof_profile_is_exact(profile) + profile->capture.event_count;
}

struct kprof_metric kprof_metric(const struct kprof_profile *profile, unsigned int index)
{
	int event = (int)index - kprof_profile_is_exact(profile);

	if (kprof_profile_is_alloc(profile))
		return (struct kprof_metric){
			.name = figures[index].name,
			.event = event,
			.is_bytes = true,
			.is_level = figures[index].is_level,
			.count_name = "blocks",
		};
	if (event == KPROF_EXACT_TIME)
		return (struct kprof_metric){
			.name = "time",
			.event = event,
			.ns_per_unit = kprof_profile_cycles_ns(profile, 1),
			.count_name = "calls",
		};
	return (struct kprof_metric){
		.name = profile->event_names[event],
		.event = event,
		.ns_per_unit = profile->capture.events[event].type == KPROF_EVENT_TIMER,
		.count_name = "samples",
	};
}
