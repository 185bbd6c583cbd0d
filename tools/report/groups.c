// SPDX-License-Identifier: GPL-2.0
#include "flat.h"
#include "groups.h"
#include "util/json_build.h"
#include "util/json_stream.h"
#include "util/phrases.h"

#define MAX_ROWS_PER_PATH 8

struct group {
	char *names[2];			/* its own, as a list of patterns */
	const struct kprof_profile *profile;
	struct kprof_model *model;	/* NULL if it is to be made again when it is shown */
	double weight;
};

struct ranking {
	const struct kprof_view *view;
	const struct kprof_report *report;
	size_t count;
	struct group groups[];
};

/*
 * A model has a row for every function of the whole profile, so keeping those
 * of many small parts would take memory by the square of the file's size.
 */
static bool is_worth_keeping(const struct kprof_model *model)
{
	size_t paths = 0;

	kprof_for_each_cpu(cpu, model->profile)
		paths += cpu->paths->len;
	return paths * MAX_ROWS_PER_PATH >= model->functions->list->len;
}

static int heaviest_first(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight) :
					strcmp(a->names[0], b->names[0]);
}

static struct ranking *rank(const struct kprof_view *view, const struct kprof_report *report)
{
	struct ranking *ranking = g_malloc(sizeof(*ranking) + report->parts->len * sizeof(struct group));

	*ranking = (struct ranking){ .view = view, .report = report };
	for (unsigned int i = 0; i < report->parts->len; i++) {
		const struct kprof_part *part = report->parts->pdata[i];
		struct kprof_model *model kprof_auto(kprof_model) =
			kprof_model_new_part(report->model, part->profile);
		double weight = kprof_histogram_whole(&model->histograms[report->metric]);

		if (model->hottest->len)
			ranking->groups[ranking->count++] = (struct group){
				{ part->name }, part->profile,
				is_worth_keeping(model) ? g_steal_pointer(&model) : NULL, weight,
			};
	}
	qsort(ranking->groups, ranking->count, sizeof(struct group), heaviest_first);
	return ranking;
}

/* The caller frees the group's model. */
static struct kprof_report report_on(struct group *group, struct kprof_report report)
{
	if (!group->model)
		group->model = kprof_model_new_part(report.model, group->profile);
	report.model = group->model;
	if (report.group_by == KPROF_FACET_IMAGE)
		report.images = group->names;
	return report;
}

void kprof_groups_print(const struct kprof_view *view, const struct kprof_report *report)
{
	g_autofree struct ranking *ranking = rank(view, report);

	for (struct group *group = ranking->groups; group < ranking->groups + ranking->count; group++) {
		struct kprof_report inner = report_on(group, *report);
		g_autoptr(GPtrArray) phrases = kprof_phrases_new();

		fprintf(report->out, "\n# %s %s: %s, %s\n", kprof_facet_names[report->group_by],
			group->names[0], PERCENT(group->weight, kprof_ranked_whole(report)),
			PHRASE(kprof_view_weight(&kprof_ranked(report)->metric, group->weight)));
		view->print(&inner);
		kprof_model_free(group->model);
	}
}

static void append_group(GString *text, size_t index, void *data)
{
	struct ranking *ranking = data;
	struct group *group = &ranking->groups[index];
	struct kprof_report inner = report_on(group, *ranking->report);
	struct json_object *object = json_object_new_object();

	kprof_json_text(object, "name", group->names[0]);
	kprof_view_add_weight(object, "self", &kprof_ranked(&inner)->metric, group->weight);
	kprof_flat_add_view(ranking->view, &inner, object);
	/* The view's own streams go straight out, so what comes before them must too. */
	fputs(text->str, inner.out);
	g_string_truncate(text, 0);
	kprof_json_print(object, inner.out);
	kprof_model_free(group->model);
}

void kprof_groups_add_json(const struct kprof_view *view, const struct kprof_report *report,
			   struct json_object *root)
{
	struct ranking *ranking = rank(view, report);

	kprof_json_add_stream(root, "groups", &(struct kprof_json_stream){
		report->out, ranking->count, append_group, ranking, g_free
	});
}
