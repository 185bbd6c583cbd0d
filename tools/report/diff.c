// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "diff.h"
#include "model/match.h"
#include "print.h"
#include "rows.h"
#include "util/grid.h"
#include "util/json_build.h"
#include "util/phrases.h"

enum { OLD, NEW, SIDES };

static const char *const side_names[SIDES] = { "old", "new" };

/* Weights are in nanoseconds or events, as clocks differ from one boot to the next. */
struct change {
	char *name;
	const char *image;
	struct kprof_bin bins[SIDES];
	bool seen[SIDES];
	bool per_call;
	double cost;		/* what the change adds to the new profile */
};

static void free_change(void *data)
{
	g_free(((struct change *)data)->name);
	g_free(data);
}

static const struct kprof_metric *metric_of(const struct kprof_report *report)
{
	return &kprof_ranked(report)->metric;
}

static bool has_calls(const struct kprof_report *reports)
{
	return metric_of(&reports[OLD])->event == KPROF_EXACT_TIME &&
	       metric_of(&reports[NEW])->event == KPROF_EXACT_TIME;
}

static double whole_of(const struct kprof_report *report)
{
	return kprof_metric_scale(metric_of(report), kprof_ranked_whole(report));
}

/* Another build has other addresses and other clones, so only image and base name carry over. */
static void add_side(GPtrArray *changes, GHashTable *known, struct kprof_report report, int side)
{
	g_autoptr(GArray) rows = NULL;

	report.top = UINT64_MAX;
	report.min_percent = 0;
	rows = kprof_function_rows(&report);
	kprof_for_each_row(row, rows) {
		const struct kprof_bin *bin = &row->bins[report.metric];
		g_autofree char *name = kprof_base_name(row->name);
		char *key = g_strconcat(row->image, " ", name, NULL);
		struct change *change = g_hash_table_lookup(known, key);

		if (!change) {
			change = g_new0(struct change, 1);
			change->name = g_steal_pointer(&name);
			change->image = row->image;
			g_ptr_array_add(changes, change);
		}
		g_hash_table_insert(known, key, change);
		change->seen[side] = true;
		change->bins[side].self += kprof_metric_scale(metric_of(&report), bin->self);
		change->bins[side].count += bin->count;
	}
}

/* What is compared: self weight, for each call if both sides have calls. */
static double measure(const struct change *change, int side)
{
	return change->bins[side].self / (change->per_call ? (double)change->bins[side].count : 1);
}

static int costliest_first(const void *left, const void *right)
{
	const struct change *a = *(void *const *)left, *b = *(void *const *)right;

	return a->cost != b->cost ? (a->cost < b->cost) - (a->cost > b->cost) :
				    strcmp(a->name, b->name);
}

static GPtrArray *find_changes(const struct kprof_report *reports, unsigned int *hidden)
{
	g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	double whole = MAX(whole_of(&reports[OLD]), whole_of(&reports[NEW]));
	GPtrArray *changes = g_ptr_array_new_with_free_func(free_change);

	for (int side = OLD; side < SIDES; side++)
		add_side(changes, known, reports[side], side);
	for (unsigned int i = changes->len; i--;) {
		struct change *change = changes->pdata[i];

		change->per_call = has_calls(reports) && change->bins[OLD].count &&
				   change->bins[NEW].count;
		change->cost = (measure(change, NEW) - measure(change, OLD)) *
			       (change->per_call ? (double)change->bins[NEW].count : 1);
		if (kprof_percent(fabs(change->cost), whole) < reports[NEW].min_percent)
			g_ptr_array_remove_index_fast(changes, i);
	}
	g_ptr_array_sort(changes, costliest_first);
	g_ptr_array_set_size(changes, (int)MIN(changes->len, reports[NEW].top));
	*hidden = g_hash_table_size(known) - changes->len;
	return changes;
}

static double percent_of(const struct change *change)
{
	return kprof_percent(measure(change, NEW) - measure(change, OLD), measure(change, OLD));
}

static char *amount(const struct kprof_report *reports, double value)
{
	return kprof_view_weight(&(struct kprof_metric){
		.ns_per_unit = metric_of(reports)->ns_per_unit > 0,
		.is_bytes = metric_of(reports)->is_bytes,
	}, value);
}

static void add_cells(struct kprof_grid *grid, const struct kprof_report *reports,
		      const struct change *change)
{
	g_autofree char *cost = amount(reports, fabs(change->cost));

	kprof_grid_cell(grid, g_strconcat(change->cost < 0 ? "-" : "+", cost, NULL));
	kprof_grid_cell(grid, !change->seen[OLD] ? g_strdup("new") :
			      !change->seen[NEW] ? g_strdup("gone") :
			      measure(change, OLD) <= 0 ? g_strdup("-") :
			      g_strdup_printf("%+.1f%%", percent_of(change)));
	for (int side = OLD; side < SIDES; side++)
		kprof_grid_cell(grid, amount(reports, change->bins[side].self));
	for (int side = OLD; side < SIDES && has_calls(reports); side++) {
		const struct kprof_bin *bin = &change->bins[side];

		kprof_grid_cell(grid, kprof_text_count(bin->count));
		kprof_grid_cell(grid, bin->count ? amount(reports, bin->self / (double)bin->count) :
						   g_strdup("-"));
	}
	for (int side = OLD; side < SIDES && !has_calls(reports); side++)
		kprof_grid_cell(grid, kprof_text_percent(change->bins[side].self,
							 whole_of(&reports[side])));
	kprof_grid_cell(grid, g_strdup(change->image));
	kprof_grid_cell(grid, g_strdup(change->name));
}

void kprof_diff_print(const struct kprof_report reports[2])
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	struct kprof_grid *grid = kprof_grid_new();
	FILE *out = reports[NEW].out;
	unsigned int hidden;
	g_autoptr(GPtrArray) changes = find_changes(reports, &hidden);

	for (int side = OLD; side < SIDES; side++) {
		fprintf(out, "# %s: %s in the kernel\n", side_names[side],
			PHRASE(amount(reports, whole_of(&reports[side]))));
		kprof_view_print_header(&reports[side]);
	}
	fputs(has_calls(reports) ?
	      "# COST is the change in self time per call, times the new number of calls\n" :
	      "# COST is the change in self weight, which means little unless both runs did the same work\n",
	      out);

	kprof_grid_columns(grid, KPROF_RIGHT, "COST", "CHANGE", "OLD SELF", "NEW SELF", NULL);
	if (has_calls(reports))
		kprof_grid_columns(grid, KPROF_RIGHT, "OLD CALLS", "OLD/CALL", "NEW CALLS", "NEW/CALL",
				   NULL);
	else
		kprof_grid_columns(grid, KPROF_RIGHT, "OLD%", "NEW%", NULL);
	kprof_grid_columns(grid, KPROF_LEFT, "IMAGE", "FUNCTION", NULL);
	for (unsigned int i = 0; i < changes->len; i++)
		add_cells(grid, reports, changes->pdata[i]);
	kprof_grid_finish(grid, out);
	if (hidden)
		fprintf(out, "# and %s more functions\n", COUNT(hidden));
}

static void add_change(struct json_object *object, const struct kprof_report *reports,
		       const struct change *change)
{
	bool is_time = metric_of(reports)->ns_per_unit > 0;

	kprof_json_text(object, "name", change->name);
	kprof_json_text(object, "image", change->image);
	kprof_json_add(object, is_time ? "cost_ns" : "cost", json_object_new_int64(llround(change->cost)));
	if (measure(change, OLD) > 0)
		kprof_json_real(object, "change_percent", percent_of(change));
	for (int side = OLD; side < SIDES; side++) {
		struct json_object *figures;

		if (!change->seen[side])
			continue;
		figures = kprof_json_object(object, side_names[side]);
		kprof_json_rounded(figures, is_time ? "self_ns" : "self", change->bins[side].self);
		if (has_calls(reports))
			kprof_json_count(figures, "calls", change->bins[side].count);
		if (change->per_call)
			kprof_json_real(figures, "per_call_ns", measure(change, side));
	}
}

void kprof_diff_print_json(const struct kprof_report reports[2])
{
	struct json_object *root = json_object_new_object(), *list;
	unsigned int hidden;
	g_autoptr(GPtrArray) changes = find_changes(reports, &hidden);

	for (int side = OLD; side < SIDES; side++)
		kprof_json_add(root, side_names[side], kprof_view_header_json(&reports[side]));
	list = kprof_json_array(root, "functions");
	for (unsigned int i = 0; i < changes->len; i++)
		add_change(kprof_json_object(list, NULL), reports, changes->pdata[i]);
	kprof_json_finish(root, reports[NEW].out);
}
