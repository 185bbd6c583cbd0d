// SPDX-License-Identifier: GPL-2.0
#include "file/reader.h"
#include "input.h"
#include "util/nearest.h"

static bool refuse_filter(const char *path, const struct kprof_profile *profile,
			  enum kprof_facet facet, const char *pattern, GError **error)
{
	g_autoptr(GPtrArray) parts = kprof_profile_split(profile, facet, error);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *nearest = NULL;

	if (!parts)
		return false;
	for (unsigned int i = 0; i < parts->len; i++)
		g_ptr_array_add(names, ((struct kprof_part *)parts->pdata[i])->name);
	nearest = kprof_nearest(pattern, names, 5);
	return kprof_fail(error, "--%s '%s' keeps nothing of %s; the nearest that would: %s",
			  kprof_facet_names[facet], pattern, path, *nearest ? nearest : "none");
}

static bool apply(const struct kprof_filters *filters, struct kprof_input *input, const char *path,
		  GError **error)
{
	for (unsigned int facet = 0; facet < KPROF_FACET_COUNT; facet++) {
		const struct kprof_profile *from = input->selection ? input->selection : input->profile;
		struct kprof_profile *kept kprof_auto(kprof_profile) = NULL;

		if (!filters->patterns[facet])
			continue;
		if (!kprof_facet_check(from, facet, error))
			return false;
		kept = kprof_profile_select(from, facet, filters->patterns[facet]);
		if (!kept->cpus->len)
			return refuse_filter(path, from, facet, filters->patterns[facet][0], error);
		g_clear_pointer(&input->selection, kprof_profile_free);
		input->selection = g_steal_pointer(&kept);
	}
	return true;
}

struct kprof_input *kprof_input_read(const char *path, const struct kprof_filters *filters,
				     bool keep_samples, GError **error)
{
	struct kprof_input *input kprof_auto(kprof_input) = g_new0(struct kprof_input, 1);

	if (!path)
		path = KPROF_DEFAULT_FILE;
	input->profile = kprof_profile_read(path, keep_samples, &input->damage);
	if (!input->profile) {
		kprof_input_was_whole(input, error);
		return NULL;
	}
	if (!apply(filters, input, path, error))
		return NULL;
	input->images = filters->patterns[KPROF_FACET_IMAGE];
	input->model = kprof_model_new(input->profile, filters->idle);
	if (input->selection) {
		input->unfiltered = input->model;
		input->model = kprof_model_new_part(input->unfiltered, input->selection);
	}
	return g_steal_pointer(&input);
}

void kprof_input_attach(const struct kprof_input *input, struct kprof_report *report)
{
	report->model = input->model;
	report->unfiltered = input->unfiltered;
	report->images = input->images;
}

bool kprof_input_was_whole(struct kprof_input *input, GError **error)
{
	if (!input->damage)
		return true;
	g_propagate_error(error, g_steal_pointer(&input->damage));
	return false;
}

void kprof_input_free(struct kprof_input *input)
{
	g_clear_pointer(&input->model, kprof_model_free);
	g_clear_pointer(&input->unfiltered, kprof_model_free);
	g_clear_pointer(&input->selection, kprof_profile_free);
	g_clear_pointer(&input->profile, kprof_profile_free);
	g_clear_error(&input->damage);
	g_free(input);
}

bool kprof_input_path(const struct kprof_invocation *invocation, char **path, GError **error)
{
	if (invocation->argc + !!*path > 1)
		return kprof_fail_usage(error, "%s reads one file", invocation->command->name);
	if (invocation->argc)
		*path = g_strdup(invocation->argv[0]);
	return true;
}
