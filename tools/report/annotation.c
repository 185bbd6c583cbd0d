// SPDX-License-Identifier: GPL-2.0
#include "annotate/listing.h"
#include "annotate/source.h"
#include "annotation.h"
#include "rows.h"
#include "util/grid.h"
#include "util/json_build.h"
#include "util/phrases.h"

struct sheet {
	const struct kprof_report *report;
	const struct kprof_listing *listing;
	const struct kprof_metric *metric;
	struct kprof_sources *sources;
	bool of_calls;
	double whole;
};

static char *source_of(const struct sheet *sheet, const struct kprof_line *line)
{
	return kprof_source_text(sheet->sources, &g_array_index(line->frames, struct kprof_position,
								line->frames->len - 1));
}

static struct kprof_grid *new_grid(const struct sheet *sheet)
{
	struct kprof_grid *grid = kprof_grid_new();

	kprof_grid_columns(grid, KPROF_RIGHT, "SHARE", sheet->of_calls ? "IN CALLEES" : "SELF",
			   sheet->of_calls ? "CALLS" : "SAMPLES", NULL);
	fputc('\n', sheet->report->out);
	return grid;
}

/* Blanks if @bin is NULL or empty. */
static void add_figures(struct kprof_grid *grid, const struct sheet *sheet,
			const struct kprof_bin *bin)
{
	bool shown = bin && (bin->count || bin->total > 0);
	double weight = shown ? MAX(bin->total, 0) : 0;

	kprof_grid_cell(grid, shown ? kprof_text_percent(weight, sheet->whole) : NULL);
	kprof_grid_cell(grid, shown ? kprof_view_weight(sheet->metric, weight) : NULL);
	kprof_grid_cell(grid, shown ? kprof_text_count(bin->count) : NULL);
}

static char *describe_line(const struct sheet *sheet, const char *prefix,
			   const struct kprof_line *line)
{
	g_autofree char *source = source_of(sheet, line);

	return g_strconcat(prefix, line->label, source ? ":  " : NULL, source, NULL);
}

static void print_lines(const struct sheet *sheet)
{
	struct kprof_grid *grid = NULL;

	for (unsigned int i = 0; i < sheet->listing->lines->len; i++) {
		const struct kprof_line *line = sheet->listing->lines->pdata[i];

		if (!line->bin.count)
			continue;
		if (!grid) {
			grid = new_grid(sheet);
			kprof_grid_column(grid, "LINE > INLINED CALL", KPROF_LEFT);
		}
		add_figures(grid, sheet, &line->bin);
		kprof_grid_cell(grid, describe_line(sheet, "", line));
	}
	if (grid)
		kprof_grid_finish(grid, sheet->report->out);
}

static const char *symbol_of(const struct sheet *sheet, const struct kprof_step *step)
{
	return kprof_location_name(sheet->report->model->profile, step->location);
}

static int64_t offset_of(const struct sheet *sheet, const struct kprof_step *step)
{
	return kprof_location_offset(sheet->report->model->profile, step->location);
}

/* Takes @text. */
static void add_remark(struct kprof_grid *grid, const struct sheet *sheet, char *text)
{
	add_figures(grid, sheet, NULL);
	kprof_grid_cell(grid, NULL);
	kprof_grid_cell(grid, text);
}

static void print_steps(const struct sheet *sheet)
{
	const struct kprof_step *steps = (const void *)sheet->listing->steps->data;
	struct kprof_grid *grid = new_grid(sheet);

	kprof_grid_column(grid, "OFFSET", KPROF_RIGHT);
	kprof_grid_column(grid, "INSTRUCTION", KPROF_LEFT);
	for (unsigned int i = 0; i < sheet->listing->steps->len; i++) {
		const struct kprof_step *step = &steps[i];

		if (!i || step->location.symbol != step[-1].location.symbol)
			add_remark(grid, sheet, g_strconcat(symbol_of(sheet, step), ":", NULL));
		if (step->line && (!i || step->line != step[-1].line))
			add_remark(grid, sheet, describe_line(sheet, "# ", step->line));
		add_figures(grid, sheet, &step->bin);
		kprof_grid_cell(grid, kprof_text_offset(offset_of(sheet, step)));
		kprof_grid_cell(grid, g_strconcat("    ", step->text ? step->text : "?", NULL));
	}
	kprof_grid_finish(grid, sheet->report->out);
}

static void print_sheet(const struct sheet *sheet, const struct kprof_row *row)
{
	const struct kprof_bin *bin = &row->bins[sheet->report->metric];
	const struct kprof_listing *listing = sheet->listing;
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	FILE *out = sheet->report->out;

	fprintf(out, "\n# %s:%s: %s self, %s total; %s of the kernel (%s)\n", row->image, row->name,
		PHRASE(kprof_view_weight(sheet->metric, bin->self)),
		PHRASE(kprof_view_weight(sheet->metric, bin->total)),
		PERCENT(sheet->whole, kprof_ranked_whole(sheet->report)),
		sheet->metric->name);
	if (sheet->of_calls)
		fputs("# these are its calls; record with -e to see where its self time goes\n", out);
	if (listing->code_path)
		fprintf(out, "# code from %s\n", PHRASE(kprof_text_escape(listing->code_path, SIZE_MAX)));
	else
		fputs("# its code was not found, in a file or in this machine's /proc/kcore\n", out);
	print_lines(sheet);
	if (listing->steps->len)
		print_steps(sheet);
}

static void add_raw_text(struct json_object *object, const char *key, const char *bytes)
{
	g_autofree char *text = bytes ? kprof_text_escape(bytes, SIZE_MAX) : NULL;

	if (text)
		kprof_json_text(object, key, text);
}

static struct json_object *add_item(struct json_object *list, const struct sheet *sheet,
				    const struct kprof_bin *bin)
{
	struct json_object *object = kprof_json_object(list, NULL);

	kprof_json_count(object, sheet->of_calls ? "calls" : "samples", bin->count);
	kprof_view_add_weight(object, sheet->of_calls ? "total" : "self", sheet->metric, bin->total);
	kprof_json_real(object, "percent", kprof_percent(MAX(bin->total, 0), sheet->whole));
	return object;
}

static void add_position(struct json_object *object, const struct kprof_position *position)
{
	add_raw_text(object, "function", position->function);
	add_raw_text(object, "file", position->file);
	kprof_json_count(object, "line", position->line);
}

static void add_line(struct json_object *object, const struct sheet *sheet,
		     const struct kprof_line *line)
{
	const struct kprof_position *frames = (const void *)line->frames->data;
	struct json_object *list = kprof_json_array(object, "inlined_at");
	g_autofree char *source = source_of(sheet, line);

	add_position(object, &frames[line->frames->len - 1]);
	add_raw_text(object, "source", source);
	for (unsigned int i = line->frames->len - 1; i--;)
		add_position(kprof_json_object(list, NULL), &frames[i]);
}

static void add_sheet(struct json_object *object, const struct sheet *sheet)
{
	const struct kprof_listing *listing = sheet->listing;
	struct json_object *list;

	kprof_view_add_name(object, sheet->report->model, listing->function);
	add_raw_text(object, "code_file", listing->code_path);
	add_raw_text(object, "debug_file", listing->lines_path);
	list = kprof_json_array(object, "lines");
	for (unsigned int i = 0; i < listing->lines->len; i++) {
		const struct kprof_line *line = listing->lines->pdata[i];

		if (line->bin.count)
			add_line(add_item(list, sheet, &line->bin), sheet, line);
	}
	list = kprof_json_array(object, "instructions");
	for (unsigned int i = 0; i < listing->steps->len; i++) {
		const struct kprof_step *step = &g_array_index(listing->steps, struct kprof_step, i);
		struct json_object *item = add_item(list, sheet, &step->bin);

		kprof_json_text(item, "symbol", symbol_of(sheet, step));
		kprof_json_add(item, "offset", json_object_new_int64(offset_of(sheet, step)));
		add_raw_text(item, "text", step->text);
		if (step->line)
			add_line(item, sheet, step->line);
	}
}

/* As text if @list is NULL. */
static void show_all(const struct kprof_report *report, struct json_object *list)
{
	struct kprof_sources *sources kprof_auto(kprof_sources) = kprof_sources_new(report->source);
	g_autoptr(GPtrArray) spots = kprof_spots_new(report->model);
	g_autoptr(GArray) rows = kprof_function_rows(report);
	struct kprof_annotator annotator = {
		report->model, report->metric, report->files, spots, NULL
	};
	bool of_calls = kprof_spots_are_call_sites(report->model);

	kprof_for_each_row(row, rows) {
		struct kprof_listing *listing kprof_auto(kprof_listing) =
			kprof_listing_new(&annotator, row->function);
		const struct kprof_bin *bin = &row->bins[report->metric];
		struct sheet sheet = {
			report, listing, &kprof_ranked(report)->metric, sources, of_calls,
			of_calls ? bin->total : bin->self,
		};

		if (list)
			add_sheet(kprof_json_object(list, NULL), &sheet);
		else
			print_sheet(&sheet, row);
		fflush(report->out);
		kprof_images_advise(report->files, row->image);
	}
	g_clear_pointer(&annotator.running, kprof_running_free);
}

static void print_annotations(const struct kprof_report *report)
{
	show_all(report, NULL);
}

static void add_annotations_json(const struct kprof_report *report, struct json_object *root)
{
	show_all(report, kprof_json_array(root, "annotations"));
}

const struct kprof_view kprof_annotation_view = {
	.name = "annotate",
	.print = print_annotations,
	.add_json = add_annotations_json,
};
