// SPDX-License-Identifier: GPL-2.0
/* Each sample in order of time, with its task, PC and call chain. */
#include <inttypes.h>

#include "util/json_build.h"
#include "util/text.h"
#include "view.h"

struct entry {
	const struct kprof_sample_row *sample;
	const struct kprof_cpu_profile *cpu;
};

struct details {
	const char *event;
	char *task;		/* or the kind of interrupt */
	char *pc;
	GPtrArray *stack;	/* function names, innermost first */
};

static int compare_time(const void *left, const void *right)
{
	uint64_t a = ((const struct entry *)left)->sample->time_ns;
	uint64_t b = ((const struct entry *)right)->sample->time_ns;

	return (a > b) - (a < b);
}

static GArray *sorted_entries(const struct kprof_report *report)
{
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));

	kprof_for_each_cpu(cpu, report->model->profile) {
		for (unsigned int i = 0; i < cpu->samples->len; i++) {
			struct entry entry = {
				&g_array_index(cpu->samples, struct kprof_sample_row, i), cpu
			};

			g_array_append_val(entries, entry);
		}
	}
	g_array_sort(entries, compare_time);
	return g_array_set_size(entries, MIN(entries->len, report->top));
}

static struct details describe(const struct kprof_model *model, const struct entry *entry)
{
	const struct kprof_path_row *leaf = kprof_cpu_path(entry->cpu, entry->sample->path), *path;
	bool outside = !leaf->code.symbol && leaf->code.offset == KPROF_OFFSET_OUTSIDE;
	const char *event = model->profile->event_names[leaf->event];
	struct details details = { .event = event ? event : "", .stack = g_ptr_array_new() };
	const struct kprof_function *function;

	for (path = leaf;; path = kprof_cpu_path(entry->cpu, path->parent)) {
		function = kprof_function(model->functions,
					  kprof_function_of(model->functions, path));
		if (!path->parent)
			break;
		if (!outside)
			g_ptr_array_add(details.stack, function->name);
	}
	details.task = kprof_path_has_task_name(path) ?
			       kprof_text_escape(path->task_name, sizeof(path->task_name)) :
			       g_strdup(function->name);
	details.pc = outside ? g_strdup(function->name) :
			       kprof_location_text(model->profile, leaf->code);
	return details;
}

static void clear_details(struct details *details)
{
	g_free(details->task);
	g_free(details->pc);
	g_ptr_array_unref(details->stack);
}

static void print_samples(const struct kprof_report *report)
{
	g_autoptr(GArray) entries = sorted_entries(report);

	fprintf(report->out, "%16s %4s %7s  %-15s  EVENT  PC < CALLERS\n", "SECONDS", "CPU", "TID",
		"TASK");
	for (unsigned int i = 0; i < entries->len; i++) {
		const struct entry *entry = &g_array_index(entries, struct entry, i);
		struct details details = describe(report->model, entry);
		uint64_t time_ns = entry->sample->time_ns;

		fprintf(report->out, "%6" PRIu64 ".%09" PRIu64 " %4u %7u  %-15s  %s  %s",
			time_ns / 1000000000, time_ns % 1000000000, entry->cpu->counts.cpu,
			entry->sample->tid, details.task, details.event, details.pc);
		for (unsigned int frame = 1; frame < details.stack->len; frame++)
			fprintf(report->out, " < %s", (char *)details.stack->pdata[frame]);
		fputc('\n', report->out);
		clear_details(&details);
	}
}

static void add_samples_json(const struct kprof_report *report, struct json_object *root)
{
	struct json_object *timeline = kprof_json_array(root, "timeline");
	g_autoptr(GArray) entries = sorted_entries(report);

	for (unsigned int i = 0; i < entries->len; i++) {
		const struct entry *entry = &g_array_index(entries, struct entry, i);
		struct json_object *sample = kprof_json_object(timeline, NULL), *stack;
		struct details details = describe(report->model, entry);

		kprof_json_count(sample, "time_ns", entry->sample->time_ns);
		kprof_json_count(sample, "cpu", entry->cpu->counts.cpu);
		kprof_json_count(sample, "tid", entry->sample->tid);
		kprof_json_text(sample, "task", details.task);
		kprof_json_text(sample, "event", details.event);
		kprof_json_text(sample, "pc", details.pc);
		stack = kprof_json_array(sample, "stack");
		for (unsigned int frame = 0; frame < details.stack->len; frame++)
			kprof_json_text(stack, NULL, details.stack->pdata[frame]);
		clear_details(&details);
	}
}

static bool has_samples(const struct kprof_profile *profile, GError **error)
{
	return profile->capture.event_count ||
	       kprof_fail(error, "the profile has no samples: they come from the sampler, or the exact engine with -e");
}

const struct kprof_view kprof_samples_view = {
	.name = "samples",
	.options = "",
	.needs_samples = true,
	.check = has_samples,
	.print = print_samples,
	.add_json = add_samples_json,
};
