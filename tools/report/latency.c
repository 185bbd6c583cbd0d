// SPDX-License-Identifier: GPL-2.0
/* The latency view: percentiles and a histogram of each function's calls, and of each caller's. */
#include "model/latency.h"
#include "rows.h"
#include "util/grid.h"
#include "util/json_build.h"
#include "util/phrases.h"

#define BAR		"########################################"
#define OCTAVES		64

static const struct {
	const char *heading, *key;
	unsigned int percent;
} marks[] = { { "P50", "p50_ns", 50 }, { "P99", "p99_ns", 99 }, { "MAX", "max_ns", 100 } };

/* Octave N has the durations from 2^(N-1) up to 2^N ns; no bucket straddles two. */
struct octaves {
	uint64_t counts[OCTAVES];
	uint64_t highest;
	unsigned int first, last;
};

static uint64_t start_of(unsigned int octave)
{
	return (1ULL << octave) / 2;
}

static struct octaves octaves_of(const struct kprof_durations *durations)
{
	struct octaves octaves = { .first = OCTAVES - 1 };

	for (unsigned int i = 0; i < durations->buckets->len; i++) {
		const struct kprof_weight_row *bucket =
			&g_array_index(durations->buckets, struct kprof_weight_row, i);

		octaves.last = bucket->weight ? g_bit_storage(bucket->weight) % OCTAVES : 0;
		octaves.first = MIN(octaves.first, octaves.last);
		octaves.counts[octaves.last] += bucket->count;
		octaves.highest = MAX(octaves.highest, octaves.counts[octaves.last]);
	}
	return octaves;
}

static const char *name_of(const struct kprof_report *report, const struct kprof_durations *durations)
{
	return kprof_function(report->model->functions, durations->function)->name;
}

static void print_histogram(const struct kprof_report *report, const char *title,
			    const struct kprof_durations *durations)
{
	struct octaves octaves = octaves_of(durations);
	struct kprof_grid *grid = kprof_grid_new();

	kprof_grid_columns(grid, KPROF_RIGHT, "FROM", "BELOW", "CALLS", NULL);
	kprof_grid_column(grid, title, KPROF_LEFT);
	for (unsigned int octave = octaves.first; octave <= octaves.last; octave++) {
		uint64_t count = octaves.counts[octave];
		double share = (double)count / (double)octaves.highest;

		kprof_grid_cell(grid, kprof_text_time((double)start_of(octave)));
		kprof_grid_cell(grid, kprof_text_time((double)(1ULL << octave)));
		kprof_grid_cell(grid, kprof_text_count(count));
		kprof_grid_cell(grid, count ? g_strndup(BAR, 1 + (size_t)(share * (strlen(BAR) - 1))) :
					      NULL);
	}
	fputc('\n', report->out);
	kprof_grid_finish(grid, report->out);
}

static void add_cells(struct kprof_grid *grid, const char *name,
		      const struct kprof_durations *durations)
{
	kprof_grid_cell(grid, kprof_text_count(durations->count));
	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		kprof_grid_cell(grid, kprof_text_time((double)kprof_durations_percentile(durations,
											 marks[i].percent)));
	kprof_grid_cell(grid, g_strdup(name));
}

/* A running capture is read row by row, so it can have more durations than calls. */
static uint64_t unmeasured(const struct kprof_row *row, const struct kprof_durations *callee)
{
	return row->bins[0].count - MIN(callee->count, row->bins[0].count);
}

static void print_function(const struct kprof_report *report, const struct kprof_row *row,
			   const struct kprof_durations *callee)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	struct kprof_grid *grid = kprof_grid_new();
	const GPtrArray *callers = callee->callers;

	fprintf(report->out, "\n# %s:%s, from entry to return, sleep included\n", row->image, row->name);
	if (unmeasured(row, callee))
		fprintf(report->out, "# %s more calls have no duration: they had not returned, were missed, or found the tree full\n",
			COUNT(unmeasured(row, callee)));
	kprof_grid_column(grid, "CALLS", KPROF_RIGHT);
	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		kprof_grid_column(grid, marks[i].heading, KPROF_RIGHT);
	kprof_grid_column(grid, "CALLER", KPROF_LEFT);
	add_cells(grid, "[all]", callee);
	for (unsigned int i = 0; i < callers->len; i++)
		add_cells(grid, name_of(report, callers->pdata[i]), callers->pdata[i]);
	kprof_grid_finish(grid, report->out);

	if (callers->len > 1)
		print_histogram(report, "[all]", callee);
	for (unsigned int i = 0; i < callers->len; i++)
		print_histogram(report, name_of(report, callers->pdata[i]), callers->pdata[i]);
}

static struct json_object *add_durations(struct json_object *list, const struct kprof_report *report,
					 const struct kprof_durations *durations)
{
	struct json_object *object = kprof_json_object(list, NULL), *histogram;
	struct octaves octaves = octaves_of(durations);

	kprof_view_add_name(object, report->model, durations->function);
	kprof_json_count(object, "calls", durations->count);
	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		kprof_json_count(object, marks[i].key,
				 kprof_durations_percentile(durations, marks[i].percent));
	histogram = kprof_json_array(object, "histogram");
	for (unsigned int octave = octaves.first; octave <= octaves.last; octave++) {
		struct json_object *bar = kprof_json_object(histogram, NULL);

		kprof_json_count(bar, "from_ns", start_of(octave));
		kprof_json_count(bar, "below_ns", 1ULL << octave);
		kprof_json_count(bar, "calls", octaves.counts[octave]);
	}
	return object;
}

static void add_function(struct json_object *list, const struct kprof_report *report,
			 const struct kprof_row *row, const struct kprof_durations *callee)
{
	struct json_object *object = add_durations(list, report, callee), *callers;

	kprof_json_count(object, "unmeasured", unmeasured(row, callee));
	callers = kprof_json_array(object, "callers");
	for (unsigned int i = 0; i < callee->callers->len; i++)
		add_durations(callers, report, callee->callers->pdata[i]);
}

/* As text if @list is NULL. */
static void show_all(const struct kprof_report *report, struct json_object *list)
{
	g_autoptr(GHashTable) latencies = kprof_latencies_new(report->model);
	struct kprof_report unlimited = *report;
	g_autoptr(GArray) rows = NULL;
	uint64_t shown = 0;

	unlimited.top = UINT64_MAX;
	rows = kprof_function_rows(&unlimited);
	kprof_for_each_row(row, rows) {
		const struct kprof_durations *callee =
			g_hash_table_lookup(latencies, GUINT_TO_POINTER(row->function));

		if (!callee || shown++ >= report->top)
			continue;
		if (list)
			add_function(list, report, row, callee);
		else
			print_function(report, row, callee);
	}
	if (!list && !shown)
		fputs("# none of these functions has a duration\n", report->out);
}

static void print_latency(const struct kprof_report *report)
{
	show_all(report, NULL);
}

static void add_latency_json(const struct kprof_report *report, struct json_object *root)
{
	show_all(report, kprof_json_array(root, "latency"));
}

static bool has_durations(const struct kprof_profile *profile, GError **error)
{
	kprof_for_each_cpu(cpu, profile)
		for (uint32_t id = 0; id < cpu->paths->len; id++)
			if (kprof_cpu_path(cpu, id)->kind == KPROF_PATH_LATENCY)
				return true;
	return kprof_fail(error, "the profile has no durations: they need --latency GLOB at the start, and a call of such a function that returns");
}

const struct kprof_view kprof_latency_view = {
	.name = "latency",
	.options = "function exclude sort reverse",
	.check = has_durations,
	.print = print_latency,
	.add_json = add_latency_json,
};
