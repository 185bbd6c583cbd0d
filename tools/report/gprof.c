// SPDX-License-Identifier: GPL-2.0
/* The call graph, flat profile and index, laid out as BSD gprof does. */
#include <inttypes.h>
#include <math.h>

#include "entries.h"
#include "gprof.h"
#include "gprof_json.h"
#include "rows.h"
#include "util/text.h"
#include "util/tokens.h"

#define INDEX_COLUMNS	3

const char *const kprof_gprof_units[] = { "s", "ms", "us", "ns", "ps", NULL };

struct page {
	const struct kprof_report *report;
	const struct kprof_metric *metric;
	const struct kprof_entries *entries;
	FILE *out;
	bool has_calls;
	double whole;
	double scale;		/* from a weight to seconds, or 1 for other events */
	int decimals;
	const char *unit;
	double units_per_second;
	double digits_per_weight;
	GString *text;		/* not yet printed */
};

static const char *unit_of(const struct kprof_report *report)
{
	uint32_t hz = report->model->profile->capture.hz;

	if (report->unit)
		return report->unit;
	return hz >= 10000000 ? "ns" : hz >= 10000 ? "us" : "ms";
}

static struct page page_of(const struct kprof_report *report, const struct kprof_entries *entries)
{
	const struct kprof_metric *metric = &kprof_ranked(report)->metric;
	struct page page = {
		report, metric, entries, report->out, metric->event == KPROF_EXACT_TIME,
		kprof_ranked_whole(report), 1, 0, unit_of(report), 1, 1,
		g_string_new(NULL),
	};

	if (metric->ns_per_unit > 0) {
		page.scale = metric->ns_per_unit / 1e9;
		page.decimals = page.has_calls ? 6 : 3;
		page.digits_per_weight = page.scale * pow(10, page.decimals);
	}
	for (const char *const *unit = kprof_gprof_units; strcmp(*unit, page.unit) != 0; unit++)
		page.units_per_second *= 1000;
	return page;
}

static void flush(const struct page *page)
{
	fwrite(page->text->str, 1, page->text->len, page->out);
	g_string_truncate(page->text, 0);
}

static void print_spaces(const struct page *page, size_t count)
{
	kprof_pad(page->text, page->text->len + count);
}

static void print_weight(const struct page *page, double weight)
{
	print_spaces(page, 1);
	kprof_append_fixed(page->text, 12, kprof_round(weight * page->digits_per_weight), page->decimals);
}

static void print_weights(const struct page *page, const struct kprof_bin *bin)
{
	print_weight(page, bin->self);
	print_weight(page, bin->total - bin->self);
}

/* Prints "first", or with a @separator "first/second". */
static void print_calls(const struct page *page, uint64_t first, char separator, uint64_t second)
{
	size_t end;

	if (!page->has_calls) {
		print_spaces(page, 20);
		return;
	}
	print_spaces(page, 1);
	kprof_append_fixed(page->text, 9, first, 0);
	end = page->text->len + 10;
	if (separator)
		kprof_append_number(page->text, (char[]){ separator, 0 }, second);
	kprof_pad(page->text, end);
}

static char *index_of(const struct kprof_entry *entry)
{
	return g_strdup_printf(entry->shown ? "[%u]" : "(%u)", entry->index);
}

static void print_name(const struct page *page, const struct kprof_entry *entry, int indent)
{
	print_spaces(page, indent);
	g_string_append(page->text, entry->name);
	if (entry->cycle && !entry->members) {
		kprof_append_number(page->text, " <cycle ", entry->cycle);
		g_string_append_c(page->text, '>');
	}
	kprof_append_number(page->text, entry->shown ? " [" : " (", entry->index);
	g_string_append(page->text, entry->shown ? "]\n" : ")\n");
}

static void print_arc(const struct page *page, const struct kprof_arc *arc, uint32_t other)
{
	const struct kprof_entry *caller = page->entries->of_function[arc->caller];
	const struct kprof_entry *callee = page->entries->of_function[arc->callee];
	bool recursive = caller && (caller == callee || (caller->cycle &&
				    caller->cycle == callee->cycle && !arc->bin.total));

	print_spaces(page, recursive ? 40 : 14);
	if (!recursive)
		print_weights(page, &arc->bin);
	print_calls(page, arc->bin.count, recursive ? 0 : '/', callee->bin.count);
	if (caller)
		print_name(page, page->entries->of_function[other], 5);
	else
		g_string_append(page->text, "     <spontaneous>\n");
}

static void print_figures(const struct page *page, const struct kprof_entry *entry, int indent)
{
	print_weights(page, &entry->bin);
	print_calls(page, entry->bin.count, entry->inner_count ? '+' : 0, entry->inner_count);
	print_name(page, entry, indent);
}

static void print_entry(const struct page *page, const struct kprof_entry *entry)
{
	const struct kprof_vertex *vertex = &page->entries->graph->vertices[entry->function];
	g_autofree char *index = index_of(entry);

	if (!entry->members)
		kprof_vertex_prefetch(vertex);
	for (unsigned int i = 0; !entry->members && i < vertex->callers->len; i++) {
		const struct kprof_arc *arc = vertex->callers->pdata[i];

		print_arc(page, arc, arc->caller);
	}
	g_string_append_printf(page->text, "%-8s %5.1f", index, kprof_percent(entry->bin.total, page->whole));
	print_figures(page, entry, 1);
	for (unsigned int i = 0; !entry->members && i < vertex->callees->len; i++) {
		const struct kprof_arc *arc = vertex->callees->pdata[i];

		print_arc(page, arc, arc->callee);
	}
	for (unsigned int i = 0; entry->members && i < entry->members->len; i++) {
		print_spaces(page, 14);
		print_figures(page, entry->members->pdata[i], 5);
	}
	g_string_append(page->text, "-----------------------------------------------\n");
	flush(page);
}

static void print_call_graph(const struct page *page)
{
	fprintf(page->out, "\nCall graph, in %s\n\n",
		page->metric->ns_per_unit > 0 ? "seconds" : page->metric->name);
	fprintf(page->out, "%44s%-21s%s\n%-8s %5s %12s %12s    %-17s%s\n%44s%-21s%s\n\n", "",
		"called/total", "parents", "index", "%time", "self", "descendants", "called+self",
		"name", "", "called/total", "children");
	for (unsigned int i = 0; i < page->entries->list->len; i++) {
		const struct kprof_entry *entry = page->entries->list->pdata[i];

		if (entry->shown)
			print_entry(page, entry);
	}
}

static void print_per_call(const struct page *page, const struct kprof_entry *entry)
{
	int decimals = page->units_per_second >= 1e9 ? 0 : page->units_per_second > 1 ? 2 : 6;
	uint64_t calls = page->has_calls ? entry->bin.count : 0;
	double scale = page->scale * page->units_per_second / (double)MAX(calls, 1);

	g_string_append_printf(page->text, " %10" PRIu64, calls);
	if (calls)
		g_string_append_printf(page->text, " %10.*f %10.*f", decimals, entry->bin.self * scale,
				       decimals, entry->bin.total * scale);
	else
		g_string_append_printf(page->text, " %9.2f%% %10s",
				       kprof_percent(entry->bin.self, entry->bin.total), "");
}

static void print_flat_profile(const struct page *page)
{
	const char *amount = page->metric->ns_per_unit > 0 ? "seconds" : page->metric->name;
	g_autofree char *per_call = g_strconcat(page->unit, "/call", NULL);
	struct kprof_report report = *page->report;
	g_autoptr(GArray) rows = NULL;
	double sum = 0;

	/* Here the threshold is on totals, as it is in the call graph. */
	report.min_percent = 0;
	rows = kprof_function_rows(&report);
	fprintf(page->out, "\nFlat profile\n\n%5s %12s %12s %10s %10s %10s\n", "%", "cumulative",
		"self", "", "self", "total");
	fprintf(page->out, "%5s %12s %12s %10s %10s %10s  name\n", "time", amount, amount, "calls",
		per_call, per_call);
	kprof_for_each_row(row, rows) {
		const struct kprof_entry *entry = page->entries->of_function[row->function];

		if (!entry || kprof_percent(entry->bin.total, page->whole) < page->report->min_percent)
			continue;
		sum += entry->bin.self;
		g_string_append_printf(page->text, "%5.1f", kprof_percent(entry->bin.self, page->whole));
		print_weight(page, sum);
		print_weight(page, entry->bin.self);
		print_per_call(page, entry);
		print_name(page, entry, 2);
		flush(page);
	}
}

static int compare_names(const void *left, const void *right)
{
	const struct kprof_entry *a = *(void *const *)left, *b = *(void *const *)right;

	return a->members || b->members ? !!a->members - !!b->members : strcmp(a->name, b->name);
}

static void print_index(const struct page *page)
{
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();
	unsigned int height;

	for (unsigned int i = 0; i < page->entries->list->len; i++)
		if (((const struct kprof_entry *)page->entries->list->pdata[i])->shown)
			g_ptr_array_add(sorted, page->entries->list->pdata[i]);
	g_ptr_array_sort(sorted, compare_names);
	height = (sorted->len + INDEX_COLUMNS - 1) / INDEX_COLUMNS;
	fputs("\nIndex by function name\n\n", page->out);
	for (unsigned int row = 0; row < height; row++) {
		for (unsigned int i = row; i < sorted->len; i += height) {
			const struct kprof_entry *entry = sorted->pdata[i];
			g_autofree char *index = index_of(entry);

			fprintf(page->out, "%7s %-*s", index, i + height < sorted->len ? 31 : 0,
				entry->name);
			fputc(i + height < sorted->len ? ' ' : '\n', page->out);
		}
	}
}

static void print_gprof(const struct kprof_report *report)
{
	struct kprof_entries *entries kprof_auto(kprof_entries) = kprof_entries_new(report);
	struct page page = page_of(report, entries);

	print_call_graph(&page);
	print_flat_profile(&page);
	print_index(&page);
	g_string_free(page.text, TRUE);
}

const struct kprof_view kprof_gprof_view = {
	.name = "gprof",
	.options = "function exclude sort reverse threshold units",
	.print = print_gprof,
	.add_json = kprof_gprof_add_json,
};
