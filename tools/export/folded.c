// SPDX-License-Identifier: GPL-2.0
/* Folded stacks: a line of "task;outer;inner WEIGHT" for each chain. */
#include "export.h"
#include "model/stacks.h"
#include "sink.h"
#include "util/tokens.h"

/* Readers take a last word that is a number for a second weight, and a leading # for a comment. */
static void *escape(const void *data, void *)
{
	GString *text = g_string_new(NULL);
	const char *label = data;

	for (const char *next = label; *next; next++)
		if (*next == ';' || (*next == '#' && next == label) ||
		    (*next == ' ' && !next[1 + strspn(next + 1, "0123456789.")]))
			g_string_append_printf(text, "\\x%02x", *next);
		else
			g_string_append_c(text, *next);
	return g_string_free(text, FALSE);
}

static void put_lines(struct kprof_sink *sink, const struct kprof_stacks *stacks,
		      const uint64_t *weights)
{
	g_autoptr(GPtrArray) frames = g_ptr_array_copy(stacks->labels, escape, NULL);
	g_autofree size_t *length_at_depth = g_new0(size_t, stacks->size);
	g_autoptr(GString) chain = g_string_new(NULL);

	for (uint32_t id = 1; id < stacks->size; id++) {
		const struct kprof_stack *stack = &stacks->list[id];
		GString *text;

		g_string_truncate(chain, length_at_depth[stack->depth - 1]);
		if (chain->len)
			g_string_append_c(chain, ';');
		length_at_depth[stack->depth] = g_string_append(chain, frames->pdata[stack->frame])->len;
		if (!weights[id])
			continue;
		text = g_string_append_len(kprof_sink_next(sink), chain->str, (gssize)chain->len);
		kprof_append_number(text, " ", weights[id]);
		g_string_append_c(text, '\n');
	}
}

static bool write_folded(const struct kprof_report *report, unsigned int column, const char *path,
			 GError **error)
{
	struct kprof_sink *sink kprof_auto(kprof_sink) = kprof_sink_open(path, false, error);
	struct kprof_stacks *stacks kprof_auto(kprof_stacks) = NULL;

	if (!sink)
		return false;
	stacks = kprof_stacks_new(report->model);
	put_lines(sink, stacks, stacks->columns[column].self);
	return kprof_sink_finish(sink, error);
}

const struct kprof_exporter kprof_folded_exporter = {
	.name = "folded",
	.write_column = write_folded,
};
