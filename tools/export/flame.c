// SPDX-License-Identifier: GPL-2.0
/*
 * The flame graph: the page in flame/, with the stacks as JSON between its
 * markup and its scripts. flame/tree.js describes the JSON.
 */
#include "export.h"
#include "model/labels.h"
#include "model/match.h"
#include "model/stacks.h"
#include "report/print.h"
#include "sink.h"
#include "util/tokens.h"

static const unsigned char markup[] = {
#embed "flame/page.html"
	, 0
};

static const unsigned char scripts[] = {
#embed "flame/tree.js"
	,
#embed "flame/figures.js"
	,
#embed "flame/graph.js"
	,
#embed "flame/table.js"
	,
#embed "flame/page.js"
	, 0
};

static void put(struct kprof_sink *sink, const char *text)
{
	g_string_append(kprof_sink_next(sink), text);
}

static void put_string(struct kprof_sink *sink, const char *before, const char *text)
{
	kprof_append_quoted(kprof_sink_next(sink), before, text);
}

static void put_description(struct kprof_sink *sink, struct kprof_report report)
{
	g_autofree char *header = NULL;
	size_t size;

	report.out = open_memstream(&header, &size);
	kprof_view_print_header(&report);
	fclose(report.out);
	put_string(sink, "\"header\":", header);
	put_string(sink, ",\"host\":", report.model->profile->host);
	put_string(sink, ",\"kernel\":", report.model->profile->kernel_release);
}

static void put_frames(struct kprof_sink *sink, const struct kprof_model *model,
		       const struct kprof_stacks *stacks, bool by_base_name)
{
	for (uint32_t id = 0; id < stacks->labels->len; id++) {
		const char *kind = "task";
		g_autofree char *label = NULL;

		if (!kprof_frame_is_task(stacks, id)) {
			struct kprof_function function = *kprof_function(model->functions, id);
			g_autofree char *base = kprof_base_name(function.name);

			kind = !function.symbol ? "marker" :
			       strcmp(function.image, "kernel") ? "module" : "kernel";
			function.name = base;
			label = by_base_name ? kprof_function_label(&function) : NULL;
		}
		put_string(sink, id ? "],[" : ",\n\"frames\":[[", kind);
		put_string(sink, ",", label ? label : stacks->labels->pdata[id]);
	}
	put(sink, "]]");
}

static void put_column(struct kprof_sink *sink, const struct kprof_column *column, uint32_t size)
{
	put_string(sink, "{\"name\":", column->name);
	put_string(sink, ",\"unit\":", kprof_unit_name(column->unit));
	for (uint32_t id = 0; id < size; id++)
		kprof_append_number(kprof_sink_next(sink), id ? "," : ",\"self\":[", column->self[id]);
	put(sink, "]}");
}

static void put_profile(struct kprof_sink *sink, const struct kprof_report *report,
			unsigned int column, bool in_diff)
{
	struct kprof_stacks *stacks kprof_auto(kprof_stacks) = kprof_stacks_new(report->model);
	/* A diff compares one metric. */
	unsigned int first = in_diff ? column : 0, end = in_diff ? column + 2 : stacks->column_count;

	put(sink, "<script type=\"application/json\">{");
	put_description(sink, *report);
	put_frames(sink, report->model, stacks, in_diff);
	for (uint32_t id = 0; id < stacks->size; id++) {
		GString *text = kprof_sink_next(sink);

		kprof_append_number(text, id ? "," : ",\n\"stacks\":[", stacks->list[id].depth);
		kprof_append_number(text, ",", stacks->list[id].frame);
	}
	kprof_append_number(kprof_sink_next(sink), "],\n\"shown\":", column - first);
	for (unsigned int i = first; i < end; i++) {
		put(sink, i == first ? ",\"columns\":[" : ",\n");
		put_column(sink, &stacks->columns[i], stacks->size);
	}
	put(sink, "]}</script>\n");
}

static struct kprof_sink *begin_page(const char *path, GError **error)
{
	struct kprof_sink *sink = kprof_sink_open(path, false, error);

	if (sink)
		put(sink, (const char *)markup);
	return sink;
}

static bool end_page(struct kprof_sink *sink, GError **error)
{
	g_string_append_printf(kprof_sink_next(sink), "<script>\n\"use strict\";\n%s</script>\n",
			       (const char *)scripts);
	return kprof_sink_finish(sink, error);
}

static bool write_flame(const struct kprof_report *report, unsigned int column, const char *path,
			GError **error)
{
	struct kprof_sink *sink kprof_auto(kprof_sink) = begin_page(path, error);

	if (sink)
		put_profile(sink, report, column, false);
	return sink && end_page(sink, error);
}

bool kprof_flame_write_diff(const struct kprof_report reports[2], const char *path, GError **error)
{
	struct kprof_sink *sink kprof_auto(kprof_sink) = begin_page(path, error);

	for (int side = 0; sink && side < 2; side++)
		put_profile(sink, &reports[side], 2 * reports[side].metric, true);
	return sink && end_page(sink, error);
}

const struct kprof_exporter kprof_flame_exporter = { .name = "flame", .write_column = write_flame };
