// SPDX-License-Identifier: GPL-2.0
#include "entries.h"
#include "rows.h"
#include "util/text.h"

static void free_entry(void *data)
{
	struct kprof_entry *entry = data;

	g_clear_pointer(&entry->members, g_ptr_array_unref);
	g_free(entry->name);
	g_free(entry);
}

static struct kprof_entry *add_entry(struct kprof_entries *entries, struct kprof_entry entry)
{
	struct kprof_entry *added = g_memdup2(&entry, sizeof(entry));

	g_ptr_array_add(entries->list, added);
	return added;
}

static int compare_entries(const void *left, const void *right)
{
	const struct kprof_entry *a = *(void *const *)left, *b = *(void *const *)right;

	if (a->bin.total != b->bin.total)
		return a->bin.total > b->bin.total ? -1 : 1;
	if (a->members || b->members)
		return !!b->members - !!a->members;
	/* Of two with one total, the caller has less of it to itself. */
	if (a->bin.self != b->bin.self)
		return a->bin.self < b->bin.self ? -1 : 1;
	return strcmp(a->name, b->name);
}

static int lightest_first(const void *left, const void *right)
{
	const struct kprof_arc *a = *(void *const *)left, *b = *(void *const *)right;

	if (a->bin.total != b->bin.total)
		return a->bin.total < b->bin.total ? -1 : 1;
	return (a->bin.count > b->bin.count) - (a->bin.count < b->bin.count);
}

static int heaviest_first(const void *a, const void *b)
{
	return -lightest_first(a, b);
}

static void add_function(struct kprof_entries *entries, const struct kprof_report *report,
			 uint32_t function)
{
	const struct kprof_vertex *vertex = &entries->graph->vertices[function];
	struct kprof_entry entry = {
		.name = g_strdup(kprof_function(report->model->functions, function)->name),
		.bin = kprof_ranked(report)->bins[function],
		.function = function,
		.cycle = vertex->cycle,
		.shown = kprof_rows_admit(report, function),
	};

	g_ptr_array_sort(vertex->callers, lightest_first);
	g_ptr_array_sort(vertex->callees, heaviest_first);
	entry.bin.count = 0;
	for (unsigned int i = 0; i < vertex->callers->len; i++) {
		const struct kprof_arc *arc = vertex->callers->pdata[i];

		*(arc->caller == function ? &entry.inner_count : &entry.bin.count) += arc->bin.count;
	}
	entries->of_function[function] = add_entry(entries, entry);
}

static void number(struct kprof_entries *entries, const struct kprof_report *report,
		   struct kprof_entry **cycles)
{
	double whole = kprof_ranked_whole(report);
	uint32_t cycle_count = 0;
	uint64_t shown = 0;

	for (unsigned int i = 0; i < entries->list->len; i++) {
		struct kprof_entry *entry = entries->list->pdata[i];

		entry->index = i + 1;
		entry->shown = entry->shown && shown < report->top &&
			       kprof_percent(entry->bin.total, whole) >= report->min_percent;
		shown += entry->shown;
		if (entry->members) {
			entry->cycle = ++cycle_count;
			entry->name = g_strdup_printf("<cycle %u as a whole>", entry->cycle);
		}
	}
	for (unsigned int i = 0; i < entries->list->len; i++) {
		struct kprof_entry *entry = entries->list->pdata[i];

		if (entry->cycle && !entry->members) {
			g_ptr_array_add(cycles[entry->cycle]->members, entry);
			entry->cycle = cycles[entry->cycle]->cycle;
		}
	}
}

struct kprof_entries *kprof_entries_new(const struct kprof_report *report)
{
	struct kprof_callgraph *graph = kprof_callgraph_new(report->model, report->metric);
	g_autofree struct kprof_entry **cycles = g_new0(struct kprof_entry *, graph->cycles->len);
	struct kprof_entries *entries = g_new(struct kprof_entries, 1);

	entries->graph = graph;
	entries->list = g_ptr_array_new_with_free_func(free_entry);
	entries->of_function = g_new0(struct kprof_entry *, graph->size);
	for (uint32_t function = KPROF_PATH_TOP + 1; function < graph->size; function++)
		if (graph->vertices[function].callers)
			add_function(entries, report, function);
	for (unsigned int i = 1; i < graph->cycles->len; i++) {
		const struct kprof_cycle *cycle = &g_array_index(graph->cycles, struct kprof_cycle, i);

		cycles[i] = add_entry(entries, (struct kprof_entry){
			.bin = cycle->bin,
			.inner_count = cycle->inner_count,
			.members = g_ptr_array_new(),
			.shown = !report->functions,
		});
	}
	g_ptr_array_sort(entries->list, compare_entries);
	number(entries, report, cycles);
	return entries;
}

void kprof_entries_free(struct kprof_entries *entries)
{
	kprof_callgraph_free(entries->graph);
	g_ptr_array_unref(entries->list);
	g_free(entries->of_function);
	g_free(entries);
}
