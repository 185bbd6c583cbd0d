// SPDX-License-Identifier: GPL-2.0
#include "counts.h"
#include "util/grid.h"
#include "util/json_build.h"
#include "util/phrases.h"

#define ALL_CPUS (-1)

struct row {
	const char *event;
	int cpu;
	bool counted;
	struct kprof_reading reading;
};

/* A thread's counter on one CPU is enabled while the thread runs on any, but runs only there. */
static void add_reading(const struct kprof_counts *counts, struct row *row,
			const struct kprof_reading *reading)
{
	row->reading.count += reading->count;
	row->reading.running_ns += reading->running_ns;
	row->reading.enabled_ns = counts->follows_threads ?
					  MAX(row->reading.enabled_ns, reading->enabled_ns) :
					  row->reading.enabled_ns + reading->enabled_ns;
}

static GArray *make_rows(const struct kprof_counts *counts)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct row));

	for (unsigned int event = 0; event < counts->events->count; event++) {
		const struct row empty = { .event = counts->events->list[event].name, .cpu = ALL_CPUS };
		struct row sum = empty;

		for (unsigned int i = 0; i < counts->cpus->len; i++) {
			const struct kprof_cpu_tally *cpu = &g_array_index(counts->cpus, typeof(*cpu), i);
			struct row row = { empty.event, (int)cpu->cpu, cpu->has_event[event],
					   cpu->readings[event] };

			/* A CPU that lacks the event is shown even in a sum. */
			if (counts->per_cpu || !row.counted)
				g_array_append_val(rows, row);
			sum.counted |= row.counted;
			add_reading(counts, &sum, &row.reading);
		}
		if (!counts->per_cpu)
			g_array_append_val(rows, sum);
	}
	return rows;
}

void kprof_counts_print(const struct kprof_counts *counts)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	g_autoptr(GArray) rows = make_rows(counts);
	struct kprof_grid *grid = kprof_grid_new();

	printf("# %s, ending at %.3f s\n", TIME((double)counts->duration_ns),
	       (double)counts->end_ns / 1e9);
	kprof_grid_columns(grid, KPROF_RIGHT, "COUNT", "PER SECOND", "RUNNING", "CPU", NULL);
	kprof_grid_column(grid, "EVENT", KPROF_LEFT);
	for (unsigned int i = 0; i < rows->len; i++) {
		const struct row *row = &g_array_index(rows, struct row, i);
		const struct kprof_reading *reading = &row->reading;
		double rate = (double)reading->count * 1e9 / (double)MAX(counts->duration_ns, 1);

		kprof_grid_cell(grid, row->counted ? kprof_text_count(reading->count) :
						     g_strdup("no counter"));
		kprof_grid_cell(grid, kprof_text_count((uint64_t)rate));
		kprof_grid_cell(grid, kprof_text_percent((double)reading->running_ns,
							 (double)reading->enabled_ns));
		kprof_grid_cell(grid, row->cpu == ALL_CPUS ? g_strdup("all") :
							     g_strdup_printf("%d", row->cpu));
		kprof_grid_cell(grid, kprof_text_escape(row->event, SIZE_MAX));
	}
	kprof_grid_finish(grid, stdout);
}

void kprof_counts_print_json(const struct kprof_counts *counts)
{
	struct json_object *root = json_object_new_object(), *list;
	g_autoptr(GArray) rows = make_rows(counts);

	kprof_json_count(root, "end_ns", counts->end_ns);
	kprof_json_count(root, "duration_ns", counts->duration_ns);
	list = kprof_json_array(root, "counts");
	for (unsigned int i = 0; i < rows->len; i++) {
		const struct row *row = &g_array_index(rows, struct row, i);
		struct json_object *object = kprof_json_object(list, NULL);

		kprof_json_text(object, "event", row->event);
		if (row->cpu != ALL_CPUS)
			kprof_json_count(object, "cpu", row->cpu);
		if (!row->counted)
			continue;
		kprof_json_count(object, "count", row->reading.count);
		kprof_json_count(object, "enabled_ns", row->reading.enabled_ns);
		kprof_json_count(object, "running_ns", row->reading.running_ns);
	}
	kprof_json_finish(root, stdout);
}
