// SPDX-License-Identifier: GPL-2.0
/* One row for each function, with a group of columns for each metric. */
#include "summary.h"
#include "util/json_build.h"
#include "util/phrases.h"
#include "util/grid.h"

static unsigned int row_count(const struct kprof_report *report)
{
	return MIN(report->model->hottest->len, report->top);
}

static uint32_t function_at(const struct kprof_report *report, unsigned int row)
{
	return g_array_index(report->model->hottest, uint32_t, row);
}

static void add_columns(struct kprof_grid *grid, const struct kprof_metric *metric, bool alone)
{
	static const char *const headings[] = {
		"SELF%", "SELF", "TOTAL%", "TOTAL", "SAMPLES", "CALLS", "SELF/CALL", "TOTAL/CALL",
	};
	bool exact = metric->event == KPROF_EXACT_TIME;
	g_autofree char *named = g_strconcat(metric->name, ":", headings[0], NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(headings) - (exact ? 0 : 3); i++)
		kprof_grid_column(grid, i || alone || exact ? headings[i] : named, KPROF_RIGHT);
}

static char *per_call(const struct kprof_metric *metric, double weight, uint64_t calls)
{
	return calls ? kprof_view_weight(metric, weight / (double)calls) : g_strdup("-");
}

static void add_cells(struct kprof_grid *grid, const struct kprof_model *model,
		      const struct kprof_histogram *histogram, uint32_t function)
{
	double kernel = histogram->domains[KPROF_DOMAIN_KERNEL].self;
	const struct kprof_metric *metric = &histogram->metric;
	const struct kprof_bin *bin = &histogram->bins[function];

	kprof_grid_cell(grid, kprof_text_percent(bin->self, kernel));
	kprof_grid_cell(grid, kprof_view_weight(metric, bin->self));
	kprof_grid_cell(grid, kprof_text_percent(bin->total, kernel));
	kprof_grid_cell(grid, kprof_view_weight(metric, bin->total));
	kprof_grid_cell(grid, kprof_text_count(kprof_model_samples(model, histogram, bin)));
	if (metric->event != KPROF_EXACT_TIME)
		return;
	kprof_grid_cell(grid, kprof_text_count(bin->count));
	kprof_grid_cell(grid, per_call(metric, bin->self, bin->count));
	kprof_grid_cell(grid, per_call(metric, bin->total, bin->count));
}

static void print_flat(const struct kprof_report *report)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	const struct kprof_model *model = report->model;
	struct kprof_grid *grid = kprof_grid_new();

	for (unsigned int i = 0; i < model->metric_count; i++)
		add_columns(grid, &model->histograms[i].metric, model->metric_count == 1);
	kprof_grid_column(grid, "IMAGE", KPROF_LEFT);
	kprof_grid_column(grid, "FUNCTION", KPROF_LEFT);

	for (unsigned int row = 0; row < row_count(report); row++) {
		uint32_t id = function_at(report, row);

		for (unsigned int i = 0; i < model->metric_count; i++)
			add_cells(grid, model, &model->histograms[i], id);
		kprof_grid_cell(grid, g_strdup(kprof_function(model->functions, id)->image));
		kprof_grid_cell(grid, g_strdup(kprof_function(model->functions, id)->name));
	}
	kprof_grid_finish(grid, report->out);
	if (!model->hottest->len)
		fputs("# no kernel function was seen\n", report->out);
	if (row_count(report) < model->hottest->len)
		fprintf(report->out, "# and %s more functions\n",
			COUNT(model->hottest->len - row_count(report)));
	fputc('\n', report->out);
	kprof_summary_print_domains(report);
}

static void add_function(struct json_object *object, const struct kprof_model *model, uint32_t id)
{
	const struct kprof_histogram *first = &model->histograms[0];
	bool exact = kprof_profile_is_exact(model->profile);
	const struct kprof_bin *bin = &first->bins[id];
	struct json_object *events = NULL;

	kprof_json_text(object, "name", kprof_function(model->functions, id)->name);
	kprof_json_text(object, "image", kprof_function(model->functions, id)->image);
	kprof_json_count(object, "samples", kprof_model_samples(model, first, bin));
	if (exact)
		kprof_json_count(object, "calls", bin->count);
	if (first->metric.ns_per_unit > 0) {
		kprof_json_rounded(object, "self_ns", bin->self * first->metric.ns_per_unit);
		kprof_json_rounded(object, "total_ns", bin->total * first->metric.ns_per_unit);
	}

	if (model->metric_count > exact)
		events = kprof_json_object(object, "events");
	for (unsigned int i = exact; i < model->metric_count; i++) {
		struct json_object *event = kprof_json_object(events,
							      model->histograms[i].metric.name);

		bin = &model->histograms[i].bins[id];
		kprof_json_count(event, "samples", bin->count);
		kprof_json_rounded(event, "self", bin->self);
		kprof_json_rounded(event, "total", bin->total);
	}
}

static void add_flat_json(const struct kprof_report *report, struct json_object *root)
{
	struct json_object *functions = kprof_json_array(root, "functions");

	for (unsigned int row = 0; row < row_count(report); row++)
		add_function(kprof_json_object(functions, NULL), report->model,
			     function_at(report, row));
}

const struct kprof_view kprof_flat_view = {
	.name = "flat",
	.print = print_flat,
	.add_json = add_flat_json,
};
