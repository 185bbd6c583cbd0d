// SPDX-License-Identifier: GPL-2.0
#include "flat.h"
#include "groups.h"
#include "print.h"
#include "quality.h"
#include "summary.h"
#include "util/json_build.h"
#include "util/phrases.h"

static const struct kprof_model *unfiltered(const struct kprof_report *report)
{
	return report->unfiltered ? report->unfiltered : report->model;
}

void kprof_view_print_header(const struct kprof_report *report)
{
	double whole = kprof_histogram_whole(&unfiltered(report)->histograms[report->metric]);
	g_autofree char *quality = kprof_quality_line(unfiltered(report)->profile);
	g_autoptr(GPtrArray) notes = kprof_quality_notes(unfiltered(report));
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	fprintf(report->out, "# %s\n", quality);
	for (unsigned int i = 0; i < notes->len; i++)
		fprintf(report->out, "# note: %s\n", (char *)notes->pdata[i]);
	if (report->unfiltered)
		fprintf(report->out, "# the filters keep %s of the kernel's %s, which is the 100%% below\n",
			PERCENT(kprof_ranked_whole(report), whole),
			PHRASE(kprof_view_weight(&kprof_ranked(report)->metric, whole)));
}

void kprof_view_print(const struct kprof_view *view, const struct kprof_report *report)
{
	kprof_view_print_header(report);
	if (report->parts)
		kprof_groups_print(view, report);
	else
		view->print(report);
}

struct json_object *kprof_view_header_json(const struct kprof_report *report)
{
	struct json_object *root = kprof_summary_json(unfiltered(report));

	if (report->unfiltered)
		kprof_view_add_weight(root, "selected", &kprof_ranked(report)->metric,
				      kprof_ranked_whole(report));
	return root;
}

void kprof_view_print_json(const struct kprof_view *view, const struct kprof_report *report)
{
	struct json_object *root = kprof_view_header_json(report);

	kprof_flat_add_view(report->parts ? &kprof_flat_view : view, report, root);
	if (report->parts)
		kprof_groups_add_json(view, report, root);
	kprof_json_finish(root, report->out);
}
