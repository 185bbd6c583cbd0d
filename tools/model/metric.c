// SPDX-License-Identifier: GPL-2.0
#include "metric.h"

unsigned int kprof_metric_count(const struct kprof_profile *profile)
{
	return kprof_profile_is_exact(profile) + profile->capture.event_count;
}

struct kprof_metric kprof_metric(const struct kprof_profile *profile, unsigned int index)
{
	int event = (int)index - kprof_profile_is_exact(profile);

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
