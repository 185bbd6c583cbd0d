// SPDX-License-Identifier: GPL-2.0
/*
 * pprof's gzipped protocol buffer. A reader joins messages that follow each
 * other, so the profile goes out in small parts and is never whole in memory.
 */
#include "export.h"
#include "model/stacks.h"
#include "pprof.pb-c.h"
#include "report/quality.h"
#include "sink.h"

enum { HOST, KERNEL, TASK, LABELS };

struct job {
	const struct kprof_model *model;
	const struct kprof_stacks *stacks;
	struct kprof_sink *sink;
	GHashTable *strings;	/* text -> index + 1 */
	GHashTable *images;	/* name -> ID */
};

struct text_buffer {
	ProtobufCBuffer base;
	GString *text;
};

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes)
{
	g_string_append_len(((struct text_buffer *)buffer)->text, (const char *)bytes, (gssize)size);
}

static void put(const struct job *job, const Pprof__Profile *part)
{
	struct text_buffer buffer = { { append }, kprof_sink_next(job->sink) };

	pprof__profile__pack_to_buffer(part, &buffer.base);
}

#define PUT_ONE(job, field, element) ({		\
	Pprof__Profile part = PPROF__PROFILE__INIT;	\
	typeof(*part.field) only = (element);		\
							\
	part.n_##field = 1;				\
	part.field = &only;				\
	put(job, &part);				\
})

static int64_t string_index(const struct job *job, const char *text)
{
	unsigned int number = GPOINTER_TO_UINT(g_hash_table_lookup(job->strings, text));

	if (!number) {
		number = g_hash_table_size(job->strings) + 1;
		g_hash_table_insert(job->strings, g_strdup(text), GUINT_TO_POINTER(number));
		PUT_ONE(job, strings, (char *)text);
	}
	return number - 1;
}

static Pprof__Column describe_column(const struct job *job, const struct kprof_column *column)
{
	Pprof__Column type = PPROF__COLUMN__INIT;

	type.name = string_index(job, column->name);
	type.unit_name = string_index(job, kprof_unit_name(column->unit));
	return type;
}

static void put_header(const struct job *job)
{
	const struct kprof_description *capture = &job->model->profile->capture;
	g_autofree char *engine = kprof_quality_engine(job->model->profile);
	g_autoptr(GPtrArray) notes = kprof_quality_notes(job->model);
	const struct kprof_column *first = &job->stacks->columns[0];
	Pprof__Column period_type = describe_column(job, first);
	Pprof__Profile header = PPROF__PROFILE__INIT;

	for (unsigned int i = 0; i < job->stacks->column_count; i++) {
		Pprof__Column column = describe_column(job, &job->stacks->columns[i]);

		PUT_ONE(job, columns, &column);
	}
	PUT_ONE(job, comments, string_index(job, engine));
	for (unsigned int i = 0; i < notes->len; i++)
		PUT_ONE(job, comments, string_index(job, notes->pdata[i]));

	if (capture->clock_zero_ns)
		header.start_unix_ns = (int64_t)(capture->clock_zero_ns + capture->start_ns);
	header.duration_ns = (int64_t)capture->duration_ns;
	header.default_column_name = period_type.name;
	header.period_type = &period_type;
	header.period = capture->period;
	if (first->unit == KPROF_UNIT_NS && capture->hz &&
	    (!header.period || kprof_profile_is_exact(job->model->profile)))
		header.period = 1000000000 / capture->hz;
	put(job, &header);
}

static uint64_t image_id(const struct job *job, const char *name)
{
	Pprof__Image image = PPROF__IMAGE__INIT;
	const char *build_id;

	image.id = GPOINTER_TO_UINT(g_hash_table_lookup(job->images, name));
	if (image.id)
		return image.id;
	image.id = g_hash_table_size(job->images) + 1;
	g_hash_table_insert(job->images, (char *)name, GUINT_TO_POINTER(image.id));
	build_id = g_hash_table_lookup(job->model->profile->build_ids, name);
	image.name = string_index(job, name);
	image.build_id = build_id ? string_index(job, build_id) : 0;
	image.has_functions = true;
	PUT_ONE(job, images, &image);
	return image.id;
}

/* A function is its own location, and both have its index as their ID: 0 is the top. */
static void put_function(const struct job *job, uint32_t id)
{
	Pprof__Function function = PPROF__FUNCTION__INIT;
	Pprof__Location location = PPROF__LOCATION__INIT;
	Pprof__Line line = PPROF__LINE__INIT, *lines = &line;

	function.id = id;
	function.name = string_index(job, job->stacks->labels->pdata[id]);
	line.function = id;
	location.id = id;
	location.image = image_id(job, kprof_function(job->model->functions, id)->image);
	location.n_lines = 1;
	location.lines = &lines;
	PUT_ONE(job, functions, &function);
	PUT_ONE(job, locations, &location);
}

static Pprof__Label make_label(const struct job *job, const char *key, const char *value)
{
	Pprof__Label label = PPROF__LABEL__INIT;

	label.key = string_index(job, key);
	label.value = string_index(job, value);
	return label;
}

static void put_samples(const struct job *job)
{
	const struct kprof_stacks *stacks = job->stacks;
	g_autofree bool *described = g_new0(bool, stacks->function_count);
	/* Filled from its end, so that a stack shares the frames of its parent. */
	g_autofree uint64_t *chain = g_new(uint64_t, stacks->size);
	Pprof__Label labels[LABELS], *pointers[] = { &labels[HOST], &labels[KERNEL], &labels[TASK] };
	int64_t values[G_N_ELEMENTS(stacks->columns)];
	Pprof__Sample sample = PPROF__SAMPLE__INIT;

	labels[HOST] = make_label(job, "host", job->model->profile->host);
	labels[KERNEL] = make_label(job, "kernel", job->model->profile->kernel_release);
	sample.labels = pointers;
	sample.values = values;
	sample.n_values = stacks->column_count;
	for (uint32_t id = 1; id < stacks->size; id++) {
		const struct kprof_stack *stack = &stacks->list[id];

		if (kprof_frame_is_task(stacks, stack->frame)) {
			labels[TASK] = make_label(job, "task", stacks->labels->pdata[stack->frame]);
			sample.n_labels = LABELS;
			continue;
		}
		if (stack->depth == 1)
			sample.n_labels = TASK;
		if (!described[stack->frame])
			put_function(job, stack->frame);
		described[stack->frame] = true;
		sample.n_locations = stack->depth - (sample.n_labels == LABELS);
		sample.locations = chain + stacks->size - sample.n_locations;
		sample.locations[0] = stack->frame;
		for (unsigned int i = 0; i < stacks->column_count; i++)
			values[i] = (int64_t)stacks->columns[i].self[id];
		if (kprof_stack_weighs(stacks, id))
			PUT_ONE(job, samples, &sample);
	}
}

static bool write_pprof(const struct kprof_model *model, const char *path, GError **error)
{
	g_autoptr(GHashTable) strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct kprof_sink *sink kprof_auto(kprof_sink) = kprof_sink_open(path, true, error);
	struct kprof_stacks *stacks kprof_auto(kprof_stacks) = sink ? kprof_stacks_new(model) : NULL;
	g_autoptr(GHashTable) images = g_hash_table_new(g_str_hash, g_str_equal);
	struct job job = { model, stacks, sink, strings, images };

	if (!sink)
		return false;
	/* The format wants the empty string first, and the main image. */
	string_index(&job, "");
	image_id(&job, "kernel");
	put_header(&job);
	put_samples(&job);
	return kprof_sink_finish(sink, error);
}

const struct kprof_exporter kprof_pprof_exporter = { .name = "pprof", .write = write_pprof };
