// SPDX-License-Identifier: GPL-2.0
/* Each sample in order of time, with its task, PC and call chain. */
#include <inttypes.h>

#include "util/json_stream.h"
#include "util/text.h"
#include "util/tokens.h"
#include "view.h"

struct entry {
	uint64_t time_ns;
	uint32_t cpu;
	uint32_t tid;
	const char *rest;	/* of its line or object: the same for all samples of a path */
};

struct listing {
	GArray *entries;
	GStringChunk *texts;
};

struct details {
	const char *event;
	char *task;		/* or the kind of interrupt */
	char *pc;
	GPtrArray *stack;	/* function names, innermost first */
};

typedef void details_fn(GString *text, const struct details *details);

static void describe(GString *text, details_fn *format, const struct kprof_model *model,
		     const struct kprof_cpu_profile *cpu, uint32_t id)
{
	const struct kprof_path_row *leaf = kprof_cpu_path(cpu, id), *path;
	bool outside = kprof_sample_is_outside(leaf);
	const char *event = model->profile->event_names[leaf->event];
	g_autoptr(GPtrArray) stack = g_ptr_array_new();
	g_autofree char *task = NULL, *pc = NULL;
	const struct kprof_function *function;

	for (path = leaf;; path = kprof_cpu_path(cpu, path->parent)) {
		function = kprof_function(model->functions,
					  kprof_function_of(model->functions, path));
		if (!path->parent)
			break;
		if (!outside)
			g_ptr_array_add(stack, function->name);
	}
	task = kprof_path_has_task_name(path) ?
		       kprof_text_escape(path->task_name, sizeof(path->task_name)) :
		       g_strdup(function->name);
	pc = outside ? g_strdup(function->name) : kprof_location_text(model->profile, leaf->code);
	format(g_string_truncate(text, 0), &(struct details){ event ? event : "", task, pc, stack });
}

static int compare_time(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static struct listing *list_samples(const struct kprof_report *report, details_fn *format)
{
	struct listing *listing = g_new(struct listing, 1);
	g_autoptr(GString) text = g_string_new(NULL);

	listing->entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
	listing->texts = g_string_chunk_new(1 << 16);
	kprof_for_each_cpu(cpu, report->model->profile) {
		const struct kprof_sample_row *samples = (const void *)cpu->samples->data;
		g_autofree const char **rests = g_new0(const char *, cpu->paths->len + 1);

		for (unsigned int i = 0; i < cpu->samples->len; i++) {
			struct entry entry = { samples[i].time_ns, cpu->counts.cpu, samples[i].tid, NULL };
			uint32_t path = samples[i].path;

			if (!rests[path]) {
				describe(text, format, report->model, cpu, path);
				rests[path] = g_string_chunk_insert(listing->texts, text->str);
			}
			entry.rest = rests[path];
			g_array_append_val(listing->entries, entry);
		}
	}
	g_array_sort(listing->entries, compare_time);
	g_array_set_size(listing->entries, MIN(listing->entries->len, report->top));
	return listing;
}

static void free_listing(void *data)
{
	struct listing *listing = data;

	g_array_unref(listing->entries);
	g_string_chunk_free(listing->texts);
	g_free(listing);
}

static void format_line(GString *text, const struct details *details)
{
	g_string_printf(text, "%-15s  %s  %s", details->task, details->event, details->pc);
	for (unsigned int frame = 1; frame < details->stack->len; frame++)
		g_string_append(g_string_append(text, " < "), details->stack->pdata[frame]);
}

static void print_samples(const struct kprof_report *report)
{
	struct listing *listing = list_samples(report, format_line);

	fprintf(report->out, "%16s %4s %7s  %-15s  EVENT  PC < CALLERS\n", "SECONDS", "CPU", "TID",
		"TASK");
	for (unsigned int i = 0; i < listing->entries->len; i++) {
		const struct entry *entry = &g_array_index(listing->entries, struct entry, i);

		fprintf(report->out, "%6" PRIu64 ".%09" PRIu64 " %4u %7u  %s\n",
			entry->time_ns / 1000000000, entry->time_ns % 1000000000, entry->cpu,
			entry->tid, entry->rest);
	}
	free_listing(listing);
}

static void format_members(GString *text, const struct details *details)
{
	kprof_append_quoted(text, ", \"task\": ", details->task);
	kprof_append_quoted(text, ", \"event\": ", details->event);
	kprof_append_quoted(text, ", \"pc\": ", details->pc);
	g_string_append(text, ", \"stack\": [");
	for (unsigned int frame = 0; frame < details->stack->len; frame++)
		kprof_append_quoted(text, frame ? ", " : " ", details->stack->pdata[frame]);
	g_string_append(text, " ] }");
}

static void append_sample(GString *text, size_t index, void *data)
{
	const struct entry *entry = &g_array_index(((struct listing *)data)->entries, struct entry, index);

	kprof_append_number(text, "{ \"time_ns\": ", entry->time_ns);
	kprof_append_number(text, ", \"cpu\": ", entry->cpu);
	kprof_append_number(text, ", \"tid\": ", entry->tid);
	g_string_append(text, entry->rest);
}

static void add_samples_json(const struct kprof_report *report, struct json_object *root)
{
	struct listing *listing = list_samples(report, format_members);

	kprof_json_add_stream(root, "timeline", &(struct kprof_json_stream){
		report->out, listing->entries->len, append_sample, listing, free_listing
	});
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
