// SPDX-License-Identifier: GPL-2.0
/*
 * Valgrind's callgrind format: each function's self cost, and the cost of each
 * arc out of it. Readers sum the arcs into a function to get its total, so a
 * recursive one costs only on the arc by which it was first entered, and tasks
 * are there to call the outermost functions.
 */
#include "export.h"
#include "model/labels.h"
#include "model/stacks.h"
#include "report/quality.h"
#include "sink.h"
#include "util/tokens.h"

struct frame {
	uint32_t first_stack;
	uint32_t first_callee;	/* a stack */
	uint32_t open;		/* how often it is on the chain that is being looked at */
	uint32_t image;		/* from 1, once it has been named */
	uint32_t arc;		/* from 1, while its caller is being written */
};

/* A stack's places in the two lists that begin at the frames. */
struct links {
	uint32_t next_stack;
	uint32_t next_callee;
	bool recursive;
};

struct arc {
	uint32_t callee;
	uint64_t calls;
	uint64_t costs[2 * KPROF_MAX_METRICS];
};

struct job {
	const struct kprof_model *model;
	const struct kprof_stacks *stacks;
	struct kprof_sink *sink;
	struct frame *frames;
	struct links *links;
	uint64_t *totals;	/* by stack, then by column */
	GHashTable *images;	/* name -> number */
};

static uint64_t *totals_of(const struct job *job, uint32_t stack)
{
	return &job->totals[(size_t)stack * job->stacks->column_count];
}

static void index_stacks(const struct job *job)
{
	const struct kprof_stacks *stacks = job->stacks;
	const struct kprof_stack *list = stacks->list;

	for (uint32_t id = 1; id < stacks->size; id++) {
		struct frame *frame = &job->frames[list[id].frame];
		struct frame *caller = &job->frames[list[list[id].parent].frame];

		for (uint32_t left = id - 1; left != list[id].parent; left = list[left].parent)
			job->frames[list[left].frame].open--;
		job->links[id] = (struct links){ frame->first_stack, caller->first_callee, frame->open };
		frame->open++;
		frame->first_stack = id;
		caller->first_callee = id;
	}
	for (uint32_t id = stacks->size; id-- > 1;) {
		for (unsigned int i = 0; i < stacks->column_count; i++) {
			totals_of(job, id)[i] += stacks->columns[i].self[id];
			totals_of(job, list[id].parent)[i] += totals_of(job, id)[i];
		}
	}
}

static void put_costs(const struct job *job, const char *before, const uint64_t *costs)
{
	GString *text = g_string_append(kprof_sink_next(job->sink), before);

	for (unsigned int i = 0; i < job->stacks->column_count; i++)
		kprof_append_number(text, " ", costs[i]);
	g_string_append_c(text, '\n');
}

/* Every name goes with a number, which stands for it afterwards. So "(1) x" is only a name. */
static void put_frame(const struct job *job, uint32_t id, bool as_callee)
{
	bool is_task = kprof_frame_is_task(job->stacks, id), is_new = !job->frames[id].image;
	GString *text = kprof_sink_next(job->sink);
	uint32_t *image = &job->frames[id].image;
	g_autofree char *new_image = NULL;

	if (is_new) {
		const char *name = is_task ? "tasks" : kprof_function(job->model->functions, id)->image;

		*image = GPOINTER_TO_UINT(g_hash_table_lookup(job->images, name));
		if (!*image) {
			*image = g_hash_table_size(job->images) + 1;
			g_hash_table_insert(job->images, (char *)name, GUINT_TO_POINTER(*image));
			new_image = kprof_label(name);
		}
	}
	kprof_append_number(text, as_callee ? "cob=(" : "\nob=(", *image);
	g_string_append_c(text, ')');
	if (new_image)
		g_string_append_printf(text, " %s", new_image);
	kprof_append_number(text, as_callee ? "\ncfn=(" : "\nfn=(", id);
	g_string_append_c(text, ')');
	if (is_new)
		g_string_append_printf(text, is_task ? " [task %s]" : " %s",
				       (char *)job->stacks->labels->pdata[id]);
	g_string_append_c(text, '\n');
}

static void gather_arcs(const struct job *job, uint32_t caller, GArray *arcs)
{
	const struct kprof_stacks *stacks = job->stacks;
	bool exact = kprof_profile_is_exact(job->model->profile);

	g_array_set_size(arcs, 0);
	for (uint32_t id = job->frames[caller].first_callee; id; id = job->links[id].next_callee) {
		struct frame *callee = &job->frames[stacks->list[id].frame];
		struct arc *arc;

		if (!callee->arc)
			callee->arc = g_array_set_size(arcs, arcs->len + 1)->len;
		arc = &g_array_index(arcs, struct arc, callee->arc - 1);
		arc->callee = stacks->list[id].frame;
		arc->calls += exact ? stacks->columns[1].self[id] : totals_of(job, id)[1];
		for (unsigned int i = 0; i < stacks->column_count && !job->links[id].recursive; i++)
			arc->costs[i] += totals_of(job, id)[i];
	}
}

static void put_function(const struct job *job, uint32_t frame, GArray *arcs)
{
	uint64_t self[2 * KPROF_MAX_METRICS] = {};

	for (uint32_t id = job->frames[frame].first_stack; id; id = job->links[id].next_stack)
		for (unsigned int i = 0; i < job->stacks->column_count; i++)
			self[i] += job->stacks->columns[i].self[id];
	put_frame(job, frame, false);
	put_costs(job, "0", self);

	gather_arcs(job, frame, arcs);
	for (unsigned int i = 0; i < arcs->len; i++) {
		const struct arc *arc = &g_array_index(arcs, struct arc, i);

		job->frames[arc->callee].arc = 0;
		put_frame(job, arc->callee, true);
		/* After "calls=0", callgrind_annotate would take the cost for the caller's own. */
		kprof_append_number(kprof_sink_next(job->sink), "calls=", MAX(arc->calls, 1));
		put_costs(job, " 0\n0", arc->costs);
	}
}

static void put_header(const struct job *job)
{
	const struct kprof_profile *profile = job->model->profile;
	g_autoptr(GPtrArray) notes = kprof_quality_notes(job->model);
	g_autofree char *engine = kprof_quality_engine(profile);
	g_autoptr(GString) events = g_string_new("events:");
	GString *text = kprof_sink_next(job->sink);

	g_string_append_printf(text, "# callgrind format\nversion: 1\ncreator: kprofctl\ncmd: Linux %s on %s\ndesc: Capture: %s\n",
			       profile->kernel_release, profile->host, engine);
	for (unsigned int i = 0; i < notes->len; i++)
		g_string_append_printf(text, "desc: Note: %s\n", (char *)notes->pdata[i]);
	for (unsigned int i = 0; i < job->stacks->column_count; i++) {
		const struct kprof_column *column = &job->stacks->columns[i];
		g_autofree char *word = kprof_label(column->name);

		g_strcanon(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
		g_string_append_printf(events, " %s", word);
		g_string_append_printf(text, "event: %s : %s (%s)\n", word, column->name,
				       kprof_unit_name(column->unit));
	}
	g_string_append_printf(text, "positions: line\n%s\n", events->str);
	put_costs(job, "summary:", totals_of(job, 0));
	/* The name of the unknown source file. */
	g_string_append(kprof_sink_next(job->sink), "\nfl=???\n");
}

static void put_profile(struct kprof_sink *sink, const struct kprof_model *model)
{
	struct kprof_stacks *stacks kprof_auto(kprof_stacks) = kprof_stacks_new(model);
	g_autofree uint64_t *totals = g_new0(uint64_t, (size_t)stacks->size * stacks->column_count);
	g_autofree struct frame *frames = g_new0(struct frame, stacks->labels->len);
	g_autoptr(GHashTable) images = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GArray) arcs = g_array_new(FALSE, TRUE, sizeof(struct arc));
	g_autofree struct links *links = g_new0(struct links, stacks->size);
	struct job job = { model, stacks, sink, frames, links, totals, images };

	index_stacks(&job);
	put_header(&job);
	for (uint32_t frame = 1; frame < stacks->labels->len; frame++)
		if (frames[frame].first_stack)
			put_function(&job, frame, arcs);
}

static bool write_callgrind(const struct kprof_model *model, const char *path, GError **error)
{
	struct kprof_sink *sink kprof_auto(kprof_sink) = kprof_sink_open(path, false, error);

	if (sink)
		put_profile(sink, model);
	return sink && kprof_sink_finish(sink, error);
}

const struct kprof_exporter kprof_callgrind_exporter = {
	.name = "callgrind",
	.write = write_callgrind,
};
