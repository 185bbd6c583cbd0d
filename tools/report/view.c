// SPDX-License-Identifier: GPL-2.0
#include "quality.h"
#include "summary.h"
#include "util/text.h"
#include "view.h"

static const struct kprof_view *const views[] = { &kprof_flat_view, &kprof_samples_view };

const struct kprof_view *kprof_view_find(const char *name, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
		if (!g_ascii_strcasecmp(name, views[i]->name))
			return views[i];
		g_string_append_printf(names, "%s%s", i ? ", " : "", views[i]->name);
	}
	(void)kprof_fail_usage(error, "--view '%s' is not one of: %s", name, names->str);
	return NULL;
}

void kprof_view_print(const struct kprof_view *view, const struct kprof_report *report)
{
	g_autofree char *quality = kprof_quality_line(report->model->profile);
	g_autoptr(GPtrArray) notes = kprof_quality_notes(report->model);

	fprintf(report->out, "# %s\n", quality);
	for (unsigned int i = 0; i < notes->len; i++)
		fprintf(report->out, "# note: %s\n", (char *)notes->pdata[i]);
	view->print(report);
}

void kprof_view_print_json(const struct kprof_view *view, const struct kprof_report *report)
{
	struct json_object *root = kprof_summary_json(report->model);

	view->add_json(report, root);
	fprintf(report->out, "%s\n",
		json_object_to_json_string_ext(root, JSON_C_TO_STRING_SPACED |
						     JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(root);
}

char *kprof_view_weight(const struct kprof_metric *metric, double weight)
{
	if (metric->ns_per_unit > 0)
		return kprof_text_time(weight * metric->ns_per_unit);
	return kprof_text_count((uint64_t)MIN(weight, 0x1p63));
}
