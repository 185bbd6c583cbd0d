// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "columns.h"
#include "debug/images.h"
#include "debug/lines.h"
#include "model/spots.h"
#include "rows.h"
#include "util/grid.h"
#include "util/json_build.h"
#include "util/text.h"

/* In the order in which they are printed. */
#define COLUMNS		"vsSpPqQnlLiI"
#define FIGURES		"sSpPqQ"

static const char *const headings[] = {
	"vma", "samples", "cum.samples", "%", "cum.%", "%all", "cum.%all", "symbol", "linenr",
	"linenr", "image", "image",
};

const char kprof_columns_help[] =
	"  v  address\n"
	"  s  samples\n"
	"  S  running sum of samples\n"
	"  p  percent; in a detail row, of its function\n"
	"  P  running sum of p\n"
	"  q  percent of the whole profile (not in --view images)\n"
	"  Q  running sum of q (not in --view images)\n"
	"  n  function name\n"
	"  l  source file and line\n"
	"  L  the same, without the directory\n"
	"  i  the image's file\n"
	"  I  the image's name\n"
	"  d  detail rows: a function's addresses, or an image's functions\n"
	"  h  a header\n";

struct line {
	const char *name;
	const char *image;
	struct kprof_location location;
	const struct kprof_bin *bins;
	const struct kprof_row *owner;	/* of a detail row */
};

struct table {
	const struct kprof_report *report;
	struct kprof_grid *grid;	/* NULL for JSON */
	GPtrArray *spots;
	GArray *functions;
	/* Running sums: of the rows before this one, and of this one's details so far. */
	struct kprof_bin before[KPROF_MAX_METRICS];
	struct kprof_bin within[KPROF_MAX_METRICS];
};

bool kprof_columns_check(const char *letters, bool of_images, GError **error)
{
	const char *unknown = letters + strspn(letters, COLUMNS "dh, ");

	if (*unknown)
		return kprof_fail_usage(error, "--format '%s': '%c' is not one of the letters above",
					letters, *unknown);
	if (of_images && strpbrk(letters, "qQ"))
		return kprof_fail_usage(error, "--format '%s': --view images has no q and Q", letters);
	return strpbrk(letters, COLUMNS) ||
	       kprof_fail_usage(error, "--format '%s' names no column", letters);
}

static bool wants(const struct table *table, char letter)
{
	return strchr(table->report->letters, letter);
}

static double figure(const struct table *table, const struct line *line, unsigned int metric,
		     char letter)
{
	const struct kprof_model *model = table->report->model;
	const struct kprof_histogram *histogram = &model->histograms[metric];
	bool local = line->owner && g_ascii_tolower(letter) != 'q';
	struct kprof_bin bin = line->bins[metric];

	if (g_ascii_isupper(letter)) {
		kprof_bin_add(&bin, &table->within[metric]);
		if (!local)
			kprof_bin_add(&bin, &table->before[metric]);
	}
	bin.self = MAX(bin.self, 0);
	if (g_ascii_tolower(letter) == 's')
		return (double)kprof_model_samples(model, histogram, &bin);
	return kprof_percent(bin.self,
			     local ? line->owner->bins[metric].self : kprof_histogram_whole(histogram));
}

static char *source_of(struct table *table, struct kprof_location location, bool whole_path)
{
	const struct kprof_report *report = table->report;
	const struct kprof_symbol *symbol = kprof_profile_symbol(report->model->profile,
								 location.symbol);
	struct kprof_binary *binary = kprof_images_find(report->files, symbol->image)->lines;
	struct kprof_position position;
	uint64_t address, size;

	if (binary && kprof_binary_locate(binary, symbol, &address, &size) &&
	    kprof_line_at(binary, address + location.offset, &position))
		return kprof_position_text(&position, whole_path);
	if (location.symbol)
		kprof_images_advise(report->files, symbol->image);
	return g_strdup("??:0");
}

static char *file_of(const struct table *table, const char *name)
{
	const struct kprof_image *image = kprof_images_find(table->report->files, name);
	const struct kprof_binary *binary = image->code ? image->code : image->lines;

	return kprof_text_escape(binary ? binary->path : name, SIZE_MAX);
}

/* NULL for a blank. */
static char *label(struct table *table, const struct line *line, char letter)
{
	const struct kprof_symbol *symbol = kprof_profile_symbol(table->report->model->profile,
								 line->location.symbol);

	switch (letter) {
	case 'v':
		return g_strdup_printf("%08" PRIx64, symbol->address + line->location.offset);
	case 'n':
		return g_strdup(line->name);
	case 'l':
	case 'L':
		return source_of(table, line->location, letter == 'l');
	case 'i':
		return line->image ? file_of(table, line->image) : NULL;
	default:
		return g_strdup(line->image);
	}
}

/* With @line NULL, adds the column itself. */
static void add_cell(struct table *table, const struct line *line, unsigned int metric,
		     const char *column, bool first)
{
	const struct kprof_model *model = table->report->model;
	const char *heading = headings[strchr(COLUMNS, *column) - COLUMNS];
	bool is_figure = strchr(FIGURES, *column);
	g_autofree char *text = NULL;

	if (!line) {
		if (is_figure && model->metric_count > 1)
			text = g_strconcat(model->histograms[metric].metric.name, ":", heading, NULL);
		kprof_grid_column(table->grid, text ? text : heading, KPROF_LEFT);
		return;
	}
	if (!is_figure)
		text = label(table, line, *column);
	else if (line->name || model->histograms[metric].metric.event != KPROF_EXACT_TIME)
		text = g_strdup_printf(strchr("sS", *column) ? "%.0f" : "%g",
				       figure(table, line, metric, *column));
	kprof_grid_cell(table->grid, g_strconcat(first && line->owner ? " " : "", text, NULL));
}

static void add_cells(struct table *table, const struct line *line)
{
	unsigned int metrics = table->report->model->metric_count, cells = 0;
	static const char *const groups[] = { "v", FIGURES, "nlLiI" };

	for (size_t group = 0; group < G_N_ELEMENTS(groups); group++)
		for (unsigned int metric = 0; metric < (group == 1 ? metrics : 1); metric++)
			for (const char *column = groups[group]; *column; column++)
				if (wants(table, *column))
					add_cell(table, line, metric, column, !cells++);
}

static struct json_object *add_object(struct table *table, const struct line *line,
				      struct json_object *list)
{
	struct json_object *object = kprof_json_object(list, NULL);
	struct json_object *events = kprof_json_object(object, "events");
	const struct kprof_model *model = table->report->model;

	for (const char *column = "vnlLiI"; *column; column++) {
		g_autofree char *text = wants(table, *column) ? label(table, line, *column) : NULL;

		if (text)
			kprof_json_text(object, (char[]){ *column, 0 }, text);
	}
	for (unsigned int i = 0; i < model->metric_count; i++) {
		const struct kprof_metric *metric = &model->histograms[i].metric;
		struct json_object *figures;

		if (!line->name && metric->event == KPROF_EXACT_TIME)
			continue;
		figures = kprof_json_object(events, metric->name);
		for (const char *column = FIGURES; *column; column++) {
			char key[] = { *column, 0 };

			if (wants(table, *column))
				(strchr("sS", *column) ? kprof_json_rounded : kprof_json_real)
					(figures, key, figure(table, line, i, *column));
		}
	}
	return object;
}

static struct json_object *show(struct table *table, const struct line *line,
				struct json_object *list)
{
	struct json_object *object = NULL;

	if (table->grid)
		add_cells(table, line);
	else
		object = add_object(table, line, list);
	for (unsigned int i = 0; line->owner && i < table->report->model->metric_count; i++)
		kprof_bin_add(&table->within[i], &line->bins[i]);
	return object;
}

static struct line line_of(const struct table *table, const struct kprof_row *row)
{
	uint32_t symbol = kprof_function(table->report->model->functions, row->function)->symbol;

	return (struct line){ row->name, row->image, { symbol, 0 }, row->bins, NULL };
}

static void show_addresses(struct table *table, const struct kprof_row *row,
			   struct json_object *list)
{
	const struct kprof_model *model = table->report->model;
	const struct kprof_profile *profile = model->profile;

	for (unsigned int i = kprof_spots_find(table->spots, row->function); i < table->spots->len;
	     i++) {
		const struct kprof_spot *spot = table->spots->pdata[i];
		struct line line = { .location = spot->location, .bins = spot->bins, .owner = row };
		g_autofree char *place = kprof_location_text(profile, spot->location);
		g_autofree char *site = g_strconcat("from ", place, NULL);

		if (spot->function != row->function)
			break;
		if (kprof_spots_are_call_sites(model))
			line.name = site;
		show(table, &line, list);
	}
}

static void show_functions(struct table *table, const struct kprof_row *image,
			   struct json_object *list)
{
	kprof_for_each_row(row, table->functions) {
		struct line line = line_of(table, row);

		line.owner = image;
		if (!strcmp(row->image, image->image))
			show(table, &line, list);
	}
}

static void show_rows(struct table *table, const GArray *rows, bool of_images,
		      struct json_object *list)
{
	struct kprof_report unlimited = *table->report;
	g_autoptr(GArray) functions = NULL;
	g_autoptr(GPtrArray) spots = NULL;

	unlimited.top = UINT64_MAX;
	if (wants(table, 'd') && of_images)
		functions = kprof_function_rows(&unlimited);
	else if (wants(table, 'd'))
		spots = kprof_spots_new(unlimited.model);
	table->functions = functions;
	table->spots = spots;

	kprof_for_each_row(row, rows) {
		struct line line = line_of(table, row);
		struct json_object *object = show(table, &line, list);

		if (wants(table, 'd'))
			(of_images ? show_functions : show_addresses)
				(table, row, object ? kprof_json_array(object, "details") : NULL);
		memset(table->within, 0, sizeof(table->within));
		for (unsigned int i = 0; i < unlimited.model->metric_count; i++)
			kprof_bin_add(&table->before[i], &row->bins[i]);
	}
}

void kprof_columns_print(const struct kprof_report *report, const GArray *rows, bool of_images)
{
	struct table table = { .report = report, .grid = kprof_grid_new() };

	add_cells(&table, NULL);
	if (!wants(&table, 'h'))
		kprof_grid_hide_headings(table.grid);
	show_rows(&table, rows, of_images, NULL);
	kprof_grid_finish(table.grid, report->out);
}

void kprof_columns_add_json(const struct kprof_report *report, const GArray *rows, bool of_images,
			    struct json_object *root)
{
	show_rows(&(struct table){ .report = report }, rows, of_images, kprof_json_array(root, "rows"));
}
