// SPDX-License-Identifier: GPL-2.0
/* One row for each function or image, with a group of columns for each metric. */
#include "columns.h"
#include "flat.h"
#include "rows.h"
#include "summary.h"
#include "util/grid.h"
#include "util/json_build.h"
#include "util/phrases.h"

static void add_columns(struct kprof_grid *grid, const struct kprof_metric *metric, bool alone,
			bool totals)
{
	bool exact = metric->event == KPROF_EXACT_TIME;
	g_autofree char *named = g_strconcat(metric->name, ":SELF%", NULL);

	kprof_grid_columns(grid, KPROF_RIGHT, alone || exact ? "SELF%" : named, "SELF", NULL);
	if (totals)
		kprof_grid_columns(grid, KPROF_RIGHT, "TOTAL%", "TOTAL", NULL);
	kprof_grid_column(grid, metric->is_bytes ? "BLOCKS" : "SAMPLES", KPROF_RIGHT);
	if (exact)
		kprof_grid_columns(grid, KPROF_RIGHT, "CALLS", "SELF/CALL",
				   totals ? "TOTAL/CALL" : NULL, NULL);
}

static char *per_call(const struct kprof_metric *metric, double weight, uint64_t calls)
{
	return calls ? kprof_view_weight(metric, weight / (double)calls) : g_strdup("-");
}

static void add_cells(struct kprof_grid *grid, const struct kprof_model *model,
		      const struct kprof_histogram *histogram, const struct kprof_bin *bin,
		      bool totals)
{
	const struct kprof_metric *metric = &histogram->metric;
	double kernel = kprof_histogram_whole(histogram);

	kprof_grid_cell(grid, kprof_text_percent(bin->self, kernel));
	kprof_grid_cell(grid, kprof_view_weight(metric, bin->self));
	if (totals) {
		kprof_grid_cell(grid, kprof_text_percent(bin->total, kernel));
		kprof_grid_cell(grid, kprof_view_weight(metric, bin->total));
	}
	kprof_grid_cell(grid, kprof_text_count(kprof_model_samples(model, histogram, bin)));
	if (metric->event != KPROF_EXACT_TIME)
		return;
	kprof_grid_cell(grid, kprof_text_count(bin->count));
	kprof_grid_cell(grid, per_call(metric, bin->self, bin->count));
	if (totals)
		kprof_grid_cell(grid, per_call(metric, bin->total, bin->count));
}

static void print_rows(const struct kprof_report *report, const GArray *rows, bool functions)
{
	const struct kprof_model *model = report->model;
	/* All of an allocation's figures would not fit. */
	bool one = kprof_profile_is_alloc(model->profile);
	unsigned int first = one ? report->metric : 0, end = one ? first + 1 : model->metric_count;
	struct kprof_grid *grid = kprof_grid_new();

	for (unsigned int i = first; i < end; i++)
		add_columns(grid, &model->histograms[i].metric, model->metric_count == 1, functions);
	kprof_grid_columns(grid, KPROF_LEFT, "IMAGE", functions ? "FUNCTION" : NULL, NULL);

	kprof_for_each_row(row, rows) {
		for (unsigned int i = first; i < end; i++)
			add_cells(grid, model, &model->histograms[i], &row->bins[i], functions);
		kprof_grid_cell(grid, g_strdup(row->image));
		if (functions)
			kprof_grid_cell(grid, g_strdup(row->name));
	}
	kprof_grid_finish(grid, report->out);
	if (!model->hottest->len)
		fputs("# no kernel function was seen\n", report->out);
}

static void print_flat(const struct kprof_report *report)
{
	g_autoptr(GArray) rows = kprof_function_rows(report);
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	unsigned int hidden = report->model->hottest->len - rows->len;

	if (report->letters)
		kprof_columns_print(report, rows, false);
	else
		print_rows(report, rows, true);
	if (hidden)
		fprintf(report->out, "# and %s more functions\n", COUNT(hidden));
	if (report->letters || report->parts)
		return;
	if (kprof_profile_is_alloc(report->model->profile)) {
		fputs("# 'kprofctl report --view alloc' shows peaks, lifetimes and leaks\n", report->out);
		return;
	}
	fputc('\n', report->out);
	kprof_summary_print_domains(report);
}

static void print_images(const struct kprof_report *report)
{
	g_autoptr(GArray) rows = kprof_image_rows(report);

	if (report->letters)
		kprof_columns_print(report, rows, true);
	else
		print_rows(report, rows, false);
}

static void add_row(struct json_object *object, const struct kprof_model *model,
		    const struct kprof_row *row, bool is_function)
{
	const struct kprof_histogram *first = &model->histograms[0];
	bool exact = kprof_profile_is_exact(model->profile);
	struct json_object *events = NULL;

	kprof_json_text(object, "name", row->name);
	if (is_function)
		kprof_json_text(object, "image", row->image);
	kprof_json_count(object, "samples", kprof_model_samples(model, first, row->bins));
	if (exact)
		kprof_json_count(object, "calls", row->bins->count);
	if (first->metric.ns_per_unit > 0) {
		kprof_view_add_weight(object, "self", &first->metric, row->bins->self);
		if (is_function)
			kprof_view_add_weight(object, "total", &first->metric, row->bins->total);
	}

	if (model->metric_count > exact)
		events = kprof_json_object(object, "events");
	for (unsigned int i = exact; i < model->metric_count; i++) {
		struct json_object *event = kprof_json_object(events,
							      model->histograms[i].metric.name);

		kprof_json_count(event, model->histograms[i].metric.count_name, row->bins[i].count);
		kprof_json_rounded(event, "self", row->bins[i].self);
		if (is_function)
			kprof_json_rounded(event, "total", row->bins[i].total);
	}
}

void kprof_flat_add_view(const struct kprof_view *view, const struct kprof_report *report,
			 struct json_object *root)
{
	struct json_object *functions = kprof_json_array(root, "functions");
	g_autoptr(GArray) rows = kprof_function_rows(report);

	kprof_for_each_row(row, rows)
		add_row(kprof_json_object(functions, NULL), report->model, row, true);
	if (view->add_json)
		view->add_json(report, root);
}

static void add_flat_json(const struct kprof_report *report, struct json_object *root)
{
	g_autoptr(GArray) rows = report->letters ? kprof_function_rows(report) : NULL;

	if (rows)
		kprof_columns_add_json(report, rows, false, root);
}

static void add_images_json(const struct kprof_report *report, struct json_object *root)
{
	struct json_object *images = kprof_json_array(root, "images");
	g_autoptr(GArray) rows = kprof_image_rows(report);

	kprof_for_each_row(row, rows)
		add_row(kprof_json_object(images, NULL), report->model, row, false);
	if (report->letters)
		kprof_columns_add_json(report, rows, true, root);
}

#define OPTIONS "function exclude sort reverse threshold format"

const struct kprof_view kprof_flat_view = {
	.name = "flat",
	.options = OPTIONS,
	.print = print_flat,
	.add_json = add_flat_json,
};

const struct kprof_view kprof_images_view = {
	.name = "images",
	.options = OPTIONS,
	.print = print_images,
	.add_json = add_images_json,
};
