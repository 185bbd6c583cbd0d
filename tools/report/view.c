// SPDX-License-Identifier: GPL-2.0
#include "flat.h"
#include "quality.h"
#include "summary.h"
#include "util/json_build.h"
#include "util/phrases.h"
#include "util/quantity.h"

static const struct kprof_view *const views[] = {
	&kprof_flat_view, &kprof_images_view, &kprof_graph_view, &kprof_fractal_view,
	&kprof_chains_view, &kprof_gprof_view, &kprof_latency_view, &kprof_samples_view,
	&kprof_alloc_view,
};

struct group {
	char *names[2];		/* its own, as a list of patterns */
	struct kprof_model *model;
	double weight;
};

const struct kprof_view *kprof_view_find(const char *name, GError **error)
{
	const char *names[G_N_ELEMENTS(views) + 1] = { NULL };
	unsigned int index = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
		names[i] = views[i]->name;
	return kprof_parse_choice("--view", name, names, &index, error) ? views[index] : NULL;
}

static const struct kprof_model *unfiltered(const struct kprof_report *report)
{
	return report->unfiltered ? report->unfiltered : report->model;
}

static double weight_of(const struct kprof_report *report, const struct kprof_model *model)
{
	return kprof_histogram_whole(&model->histograms[report->metric]);
}

static int heaviest_first(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight) :
					strcmp(a->names[0], b->names[0]);
}

static void add_view_json(const struct kprof_view *view, const struct kprof_report *report,
			  struct json_object *object)
{
	kprof_flat_add_functions(report, object);
	if (view->add_json)
		view->add_json(report, object);
}

static void show_group(const struct kprof_view *view, const struct kprof_report *report,
		       struct group *group, struct json_object *list)
{
	const struct kprof_metric *metric = &kprof_ranked(report)->metric;
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	struct kprof_report inner = *report;

	inner.model = group->model;
	if (report->group_by == KPROF_FACET_IMAGE)
		inner.images = group->names;
	if (list) {
		struct json_object *object = kprof_json_object(list, NULL);

		kprof_json_text(object, "name", group->names[0]);
		kprof_view_add_weight(object, "self", metric, group->weight);
		add_view_json(view, &inner, object);
		return;
	}
	fprintf(report->out, "\n# %s %s: %s, %s\n", kprof_facet_names[report->group_by],
		group->names[0], PERCENT(group->weight, weight_of(report, report->model)),
		PHRASE(kprof_view_weight(metric, group->weight)));
	view->print(&inner);
}

/* As text if @list is NULL. */
static void show_groups(const struct kprof_view *view, const struct kprof_report *report,
			struct json_object *list)
{
	g_autoptr(GPtrArray) parts = kprof_profile_split(report->model->profile, report->group_by);
	g_autofree struct group *groups = g_new0(struct group, parts->len + 1);

	for (unsigned int i = 0; i < parts->len; i++) {
		const struct kprof_part *part = parts->pdata[i];

		groups[i].names[0] = part->name;
		groups[i].model = kprof_model_new_part(report->model, part->profile);
		groups[i].weight = weight_of(report, groups[i].model);
	}
	qsort(groups, parts->len, sizeof(*groups), heaviest_first);
	for (unsigned int i = 0; i < parts->len; i++) {
		if (groups[i].model->hottest->len)
			show_group(view, report, &groups[i], list);
		kprof_model_free(groups[i].model);
	}
}

void kprof_view_print_header(const struct kprof_report *report)
{
	g_autofree char *quality = kprof_quality_line(unfiltered(report)->profile);
	g_autoptr(GPtrArray) notes = kprof_quality_notes(unfiltered(report));
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	fprintf(report->out, "# %s\n", quality);
	for (unsigned int i = 0; i < notes->len; i++)
		fprintf(report->out, "# note: %s\n", (char *)notes->pdata[i]);
	if (report->unfiltered)
		fprintf(report->out, "# the filters keep %s of the kernel's %s, which is the 100%% below\n",
			PERCENT(weight_of(report, report->model), weight_of(report, report->unfiltered)),
			PHRASE(kprof_view_weight(&kprof_ranked(report)->metric,
						 weight_of(report, report->unfiltered))));
}

void kprof_view_print(const struct kprof_view *view, const struct kprof_report *report)
{
	kprof_view_print_header(report);
	if (report->grouped)
		show_groups(view, report, NULL);
	else
		view->print(report);
}

struct json_object *kprof_view_header_json(const struct kprof_report *report)
{
	struct json_object *root = kprof_summary_json(unfiltered(report));

	if (report->unfiltered)
		kprof_view_add_weight(root, "selected", &kprof_ranked(report)->metric,
				      weight_of(report, report->model));
	return root;
}

void kprof_view_print_json(const struct kprof_view *view, const struct kprof_report *report)
{
	struct json_object *root = kprof_view_header_json(report);

	add_view_json(report->grouped ? &kprof_flat_view : view, report, root);
	if (report->grouped)
		show_groups(view, report, kprof_json_array(root, "groups"));
	kprof_json_finish(root, report->out);
}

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
