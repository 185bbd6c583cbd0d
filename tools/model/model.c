// SPDX-License-Identifier: GPL-2.0
#include "model.h"
#include "util/tokens.h"

static bool was_seen(const struct kprof_model *model, uint32_t function)
{
	for (unsigned int i = 0; i < model->metric_count; i++) {
		const struct kprof_bin *bin = &model->histograms[i].bins[function];

		/* A root with no weight of its own is only a heading. */
		if (bin->count || (function < KPROF_PATH_CALL ? bin->self : bin->total) > 0)
			return true;
	}
	return false;
}

static int compare_heat(const void *left, const void *right, void *data)
{
	const struct kprof_model *model = data;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const struct kprof_bin *bins = model->histograms[0].bins;

	if (bins[a].self != bins[b].self)
		return bins[a].self > bins[b].self ? -1 : 1;
	if (bins[a].total != bins[b].total)
		return bins[a].total > bins[b].total ? -1 : 1;
	return strcmp(kprof_function(model->functions, a)->name,
		      kprof_function(model->functions, b)->name);
}

static struct kprof_model *digest(const struct kprof_profile *profile,
				  struct kprof_functions *functions, bool with_idle)
{
	struct kprof_model *model = g_new0(struct kprof_model, 1);

	model->profile = profile;
	model->counts = kprof_profile_counts(profile);
	model->functions = functions;
	model->with_idle = with_idle;
	model->metric_count = kprof_metric_count(profile);
	for (unsigned int i = 0; i < model->metric_count; i++)
		kprof_histogram_init(&model->histograms[i], profile, model->functions, i, with_idle);

	model->hottest = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	for (uint32_t function = 0; function < model->functions->list->len; function++)
		if (was_seen(model, function))
			g_array_append_val(model->hottest, function);
	g_array_sort_with_data(model->hottest, compare_heat, model);
	return model;
}

struct kprof_model *kprof_model_new(const struct kprof_profile *profile, bool with_idle)
{
	return digest(profile, kprof_functions_new(profile), with_idle);
}

struct kprof_model *kprof_model_new_part(const struct kprof_model *whole,
					 const struct kprof_profile *part)
{
	struct kprof_model *model = digest(part, whole->functions, whole->with_idle);

	model->borrows_functions = true;
	return model;
}

void kprof_model_free(struct kprof_model *model)
{
	for (unsigned int i = 0; i < model->metric_count; i++)
		kprof_histogram_clear(&model->histograms[i]);
	if (!model->borrows_functions)
		kprof_functions_free(model->functions);
	g_array_unref(model->hottest);
	g_free(model);
}

struct kprof_calltree *kprof_model_calltree(const struct kprof_model *model, unsigned int metric)
{
	return kprof_calltree_new(model->profile, model->functions,
				  &model->histograms[metric].metric, model->with_idle);
}

bool kprof_model_find_metric(const struct kprof_model *model, const char *name,
			     unsigned int *metric, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (*metric = 0; *metric < model->metric_count; ++*metric) {
		const char *known = model->histograms[*metric].metric.name;

		if (!name || !g_ascii_strcasecmp(name, known))
			return true;
		g_string_append_printf(names, "%s%s", *metric ? ", " : "", known);
	}
	return kprof_fail(error, "the profile has no event '%s'; it has: %s", name, names->str);
}

uint64_t kprof_model_samples(const struct kprof_model *model,
			     const struct kprof_histogram *histogram, const struct kprof_bin *bin)
{
	double ticks = bin->self * histogram->metric.ns_per_unit * model->profile->capture.hz / 1e9;

	if (histogram->metric.event != KPROF_EXACT_TIME)
		return bin->count;
	return kprof_round(ticks);
}
