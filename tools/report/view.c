// SPDX-License-Identifier: GPL-2.0
#include "util/json_build.h"
#include "util/text.h"
#include "view.h"

char *kprof_view_weight(const struct kprof_metric *metric, double weight)
{
	if (metric->ns_per_unit > 0)
		return kprof_text_time(weight * metric->ns_per_unit);
	weight = CLAMP(weight, 0, 0x1p63);
	if (metric->is_bytes)
		return kprof_text_bytes((uint64_t)weight);
	return kprof_text_count((uint64_t)weight);
}

void kprof_view_add_weight(struct json_object *object, const char *key,
			   const struct kprof_metric *metric, double weight)
{
	g_autofree char *full = g_strconcat(key, metric->ns_per_unit > 0 ? "_ns" : "", NULL);

	kprof_json_rounded(object, full, kprof_metric_scale(metric, weight));
}

void kprof_view_add_name(struct json_object *object, const struct kprof_model *model,
			 uint32_t function)
{
	kprof_json_text(object, "name", kprof_function(model->functions, function)->name);
	kprof_json_text(object, "image", kprof_function(model->functions, function)->image);
}
