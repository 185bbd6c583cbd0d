// SPDX-License-Identifier: GPL-2.0
#include "model/match.h"
#include "rows.h"
#include "util/text.h"

#define ASCENDING(a, b) (((a) > (b)) - ((a) < (b)))

bool kprof_rows_admit(const struct kprof_report *report, uint32_t id)
{
	const struct kprof_function *function = kprof_function(report->model->functions, id);

	return (!report->images || kprof_match_image(report->images, function->image)) &&
	       (!report->functions || kprof_match_function(report->functions, function)) &&
	       (!report->excluded || !kprof_match_function(report->excluded, function));
}

static int compare_by(enum kprof_sort key, const struct kprof_row *a, const struct kprof_row *b,
		      unsigned int metric)
{
	switch (key) {
	case KPROF_SORT_SELF:
		return ASCENDING(b->bins[metric].self, a->bins[metric].self);
	case KPROF_SORT_TOTAL:
		return ASCENDING(b->bins[metric].total, a->bins[metric].total);
	case KPROF_SORT_CALLS:
		return ASCENDING(b->bins[metric].count, a->bins[metric].count);
	case KPROF_SORT_NAME:
		return strcmp(a->name, b->name);
	case KPROF_SORT_IMAGE:
		return strcmp(a->image, b->image);
	default:
		return ASCENDING(a->address, b->address);
	}
}

static int compare_rows(const void *a, const void *b, void *data)
{
	const struct kprof_report *report = data;
	int order = compare_by(report->sort, a, b, report->metric);

	for (enum kprof_sort key = KPROF_SORT_SELF; !order && key <= KPROF_SORT_ADDRESS; key++)
		order = compare_by(key, a, b, report->metric);
	return report->reverse ? -order : order;
}

static bool is_heavy_enough(const struct kprof_report *report, const struct kprof_row *row)
{
	for (unsigned int i = 0; i < report->model->metric_count; i++) {
		double whole = kprof_histogram_whole(&report->model->histograms[i]);
		const struct kprof_bin *bin = &row->bins[i];

		if (kprof_percent(report->sort == KPROF_SORT_TOTAL ? bin->total : bin->self, whole) >=
		    report->min_percent)
			return true;
	}
	return false;
}

static GArray *arrange(const struct kprof_report *report, GArray *rows)
{
	for (unsigned int i = rows->len; i--;)
		if (!is_heavy_enough(report, &g_array_index(rows, struct kprof_row, i)))
			g_array_remove_index_fast(rows, i);
	g_array_sort_with_data(rows, compare_rows, (void *)report);
	return g_array_set_size(rows, MIN(rows->len, report->top));
}

static GArray *admitted_rows(const struct kprof_report *report)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct kprof_row));
	const struct kprof_model *model = report->model;

	for (unsigned int i = 0; i < model->hottest->len; i++) {
		struct kprof_row row = { .function = g_array_index(model->hottest, uint32_t, i) };
		const struct kprof_function *function = kprof_function(model->functions, row.function);

		if (!kprof_rows_admit(report, row.function))
			continue;
		row.name = function->name;
		row.image = function->image;
		row.address = kprof_profile_symbol(model->profile, function->symbol)->address;
		for (unsigned int metric = 0; metric < model->metric_count; metric++)
			row.bins[metric] = model->histograms[metric].bins[row.function];
		g_array_append_val(rows, row);
	}
	return rows;
}

GArray *kprof_function_rows(const struct kprof_report *report)
{
	return arrange(report, admitted_rows(report));
}

GArray *kprof_image_rows(const struct kprof_report *report)
{
	g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct kprof_row));
	g_autoptr(GArray) functions = admitted_rows(report);

	kprof_for_each_row(function, functions) {
		unsigned int place = GPOINTER_TO_UINT(g_hash_table_lookup(places, function->image));
		struct kprof_row added = { .name = function->image, .image = function->image }, *row;

		if (!place) {
			place = g_array_append_val(rows, added)->len;
			g_hash_table_insert(places, (char *)added.image, GUINT_TO_POINTER(place));
		}
		row = &g_array_index(rows, struct kprof_row, place - 1);
		for (unsigned int i = 0; i < report->model->metric_count; i++) {
			kprof_bin_add(&row->bins[i], &function->bins[i]);
			row->bins[i].total = row->bins[i].self;
		}
	}
	return arrange(report, rows);
}
