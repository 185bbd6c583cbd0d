// SPDX-License-Identifier: GPL-2.0
#include "quality.h"
#include "summary.h"
#include "util/grid.h"
#include "util/json_build.h"
#include "util/text.h"

static const struct {
	const char *key;
	const char *label;
} domains[KPROF_DOMAIN_COUNT] = {
	[KPROF_DOMAIN_KERNEL] = { "kernel", "kernel: the 100% above" },
	[KPROF_DOMAIN_USER] = { "user", "user mode" },
	[KPROF_DOMAIN_UNSELECTED] = { "unselected", "user mode and code left out by --only" },
	[KPROF_DOMAIN_GUEST] = { "guest", "KVM guests" },
	[KPROF_DOMAIN_IDLE] = { "idle", "idle" },
	[KPROF_DOMAIN_PROFILER] = { "kprof", "kprof naming and draining" },
};

static void add_calls(struct json_object *root, const struct kprof_model *model)
{
	const struct kprof_call_counts *counts = &model->counts.calls;
	struct json_object *calls = kprof_json_object(root, "calls");
	struct json_object *overhead = kprof_json_object(root, "overhead");
	const struct kprof_profile *profile = model->profile;

	kprof_json_count(calls, "entries", counts->entries);
	kprof_json_count(calls, "returns", counts->returns);
	kprof_json_add(calls, "open", json_object_new_int64(counts->open));
	kprof_json_count(calls, "missed", counts->missed);
	if (profile->capture.timeline || counts->off_timeline)
		kprof_json_count(calls, "off_timeline", counts->off_timeline);

	kprof_json_real(overhead, "per_call_ns",
			kprof_profile_cycles_ns(profile, (double)counts->cost_cycles));
	kprof_json_real(overhead, "spread_ns",
			kprof_profile_cycles_ns(profile, (double)counts->spread_cycles));
	kprof_json_rounded(overhead, "total_ns", kprof_quality_overhead_ns(profile));
	kprof_json_real(overhead, "slowdown", kprof_quality_slowdown(profile));
}

static void add_unwinds(struct json_object *object, const struct kprof_unwind_counts *counts)
{
	kprof_json_count(object, "slow", counts->slow);
	kprof_json_count(object, "checked", counts->checked);
	kprof_json_count(object, "mismatched", counts->mismatched);
}

static void add_allocs(struct json_object *object, const struct kprof_model *model)
{
	const struct kprof_alloc_counts *counts = &model->counts.allocs;

	kprof_json_count(object, "allocations", counts->allocations);
	kprof_json_count(object, "frees", counts->frees);
	kprof_json_count(object, "untracked", counts->untracked);
	kprof_json_count(object, "missed", counts->missed);
	kprof_json_count(object, "unseen_frees", counts->unseen_frees);
	kprof_json_count(object, "slow_unwinds", counts->slow_unwinds);
	kprof_json_count(object, "peak_ns", counts->peak_ns);
	kprof_json_count(object, "max_live", model->profile->capture.max_live);
}

static void add_event(struct json_object *event, const struct kprof_model *model,
		      const struct kprof_histogram *histogram)
{
	int index = histogram->metric.event;
	const struct kprof_event_counts *counts = &model->counts.events[index];

	kprof_json_text(event, "name", histogram->metric.name);
	kprof_json_count(event, "produced", counts->produced);
	kprof_json_count(event, "kept", histogram->all.count);
	kprof_json_count(event, "lost", counts->lost);
	kprof_json_count(event, "in_hook", counts->in_hook);
	kprof_json_count(event, "truncated", histogram->truncated);
	kprof_json_count(event, "throttled", counts->throttled);
	kprof_json_real(event, "achieved_hz", kprof_quality_achieved_hz(&model->counts, index));
	kprof_json_rounded(event, "weight", histogram->all.self);
	if (!counts->enabled_ns)
		return;
	kprof_json_count(event, "counted", counts->counted);
	kprof_json_count(event, "enabled_ns", counts->enabled_ns);
	kprof_json_count(event, "running_ns", counts->running_ns);
}

static void add_domains(struct json_object *object, const struct kprof_model *model)
{
	const struct kprof_histogram *first = &model->histograms[0];

	for (unsigned int i = 0; i < KPROF_DOMAIN_COUNT; i++) {
		struct json_object *domain = kprof_json_object(object, domains[i].key);
		const struct kprof_bin *bin = &first->domains[i];

		kprof_json_count(domain, "samples", kprof_model_samples(model, first, bin));
		if (first->metric.ns_per_unit > 0)
			kprof_json_rounded(domain, "ns", bin->self * first->metric.ns_per_unit);
		else
			kprof_json_rounded(domain, "weight", bin->self);
	}
}

static void add_build_id(void *image, void *digits, void *object)
{
	if (*(char *)digits)
		kprof_json_text(object, image, digits);
}

struct json_object *kprof_summary_json(const struct kprof_model *model)
{
	const struct kprof_histogram *first = &model->histograms[0];
	g_autoptr(GPtrArray) notes = kprof_quality_notes(model);
	const struct kprof_profile *profile = model->profile;
	struct json_object *root = json_object_new_object(), *list;
	uint64_t lost = model->counts.calls.missed + model->counts.allocs.untracked +
			model->counts.allocs.missed;
	bool alloc = kprof_profile_is_alloc(profile);

	for (unsigned int i = 0; i < profile->capture.event_count; i++)
		lost += model->counts.events[i].lost;

	kprof_json_text(root, "engine", alloc ? "alloc" : kprof_profile_is_exact(profile) ? "exact" : "sample");
	if (kprof_profile_is_exact(profile) || !(alloc || profile->capture.period))
		kprof_json_count(root, "hz", profile->capture.hz);
	if (profile->capture.period)
		kprof_json_count(root, "period", profile->capture.period);
	kprof_json_count(root, "duration_ns", profile->capture.duration_ns);
	kprof_json_count(root, "samples", kprof_model_samples(model, first, &first->all));
	kprof_json_count(root, "lost", lost);
	kprof_json_count(root, "cut", model->counts.cut);
	kprof_json_count(root, "timestamps_dropped", model->counts.ring_dropped);
	kprof_json_count(root, "cpus", profile->cpus->len);
	kprof_json_count(root, "paths", model->counts.paths);
	kprof_json_add(root, "complete", json_object_new_boolean(!profile->unfinished));
	kprof_json_text(root, "host", profile->host);
	kprof_json_text(root, "kernel_release", profile->kernel_release);
	g_hash_table_foreach(profile->build_ids, add_build_id, kprof_json_object(root, "build_ids"));

	if (kprof_profile_is_exact(profile))
		add_calls(root, model);
	else if (alloc)
		add_allocs(kprof_json_object(root, "allocs"), model);
	else
		add_unwinds(kprof_json_object(root, "unwinds"), &model->counts.unwinds);
	list = kprof_json_array(root, "events");
	for (unsigned int i = 0; i < profile->capture.event_count; i++)
		add_event(kprof_json_object(list, NULL), model,
			  &model->histograms[kprof_profile_is_exact(profile) + i]);
	add_domains(kprof_json_object(root, "domains"), model);
	list = kprof_json_array(root, "notes");
	for (unsigned int i = 0; i < notes->len; i++)
		kprof_json_text(list, NULL, notes->pdata[i]);
	return root;
}

void kprof_summary_print_domains(const struct kprof_report *report)
{
	const struct kprof_histogram *first = &report->model->histograms[0];
	g_autofree char *heading = g_ascii_strup(first->metric.name, -1);
	bool exact = first->metric.event == KPROF_EXACT_TIME;
	struct kprof_grid *grid = kprof_grid_new();

	kprof_grid_column(grid, "OF ALL", KPROF_RIGHT);
	kprof_grid_column(grid, first->metric.ns_per_unit > 0 ? "TIME" : heading, KPROF_RIGHT);
	kprof_grid_column(grid, "WHERE", KPROF_LEFT);
	for (unsigned int i = 0; i < KPROF_DOMAIN_COUNT; i++) {
		double weight = first->domains[i].self;

		if (weight <= 0)
			continue;
		kprof_grid_cell(grid, kprof_text_percent(weight, first->all.self));
		kprof_grid_cell(grid, kprof_view_weight(&first->metric, weight));
		kprof_grid_cell(grid, g_strconcat(domains[i].label,
						    exact && i == KPROF_DOMAIN_USER ?
							    " and entry code" : NULL, NULL));
	}
	kprof_grid_finish(grid, report->out);
}
