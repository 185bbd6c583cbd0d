// SPDX-License-Identifier: GPL-2.0
/*
 * Trace Event JSON. The calls, and the samples of each event, are a "process",
 * whose "threads" are the tracks. Times are microseconds in floating point, so
 * they count from the start of the capture to keep their nanoseconds.
 */
#include "export.h"
#include "model/labels.h"
#include "model/runs.h"
#include "model/timeline.h"
#include "sink.h"
#include "util/tokens.h"

/* Viewers take a thread that has its process's number for the main one. */
#define FIRST_THREAD	100

struct thread {
	uint64_t track;
	char *opening;		/* what all of its slices begin with */
	unsigned int number;
	const struct kprof_path_row *root;	/* the latest, as tasks change their names */
	uint32_t id;		/* of the task or CPU */
	uint64_t end_ns;	/* of the latest call */
	uint64_t ties;		/* the calls before it that ended then too */
};

struct job {
	const struct kprof_model *model;
	struct kprof_sink *sink;
	GPtrArray *names;	/* by function, quoted */
	uint64_t origin_ns;
	unsigned int process;
	unsigned int next_thread;
	GHashTable *threads;	/* of this process */
};

static void free_thread(void *data)
{
	g_free(((struct thread *)data)->opening);
	g_free(data);
}

static struct thread *thread_of(struct job *job, const struct kprof_path_row *root, uint32_t cpu,
				uint32_t tid)
{
	uint64_t track = kprof_track_of(root, cpu, tid);
	struct thread *thread = g_hash_table_lookup(job->threads, &track);

	if (!thread) {
		thread = g_new0(struct thread, 1);
		thread->track = track;
		thread->number = job->next_thread++;
		thread->id = kprof_path_has_task_name(root) ? tid : cpu;
		thread->opening = g_strdup_printf("{\"ph\":\"X\",\"cat\":\"k\",\"pid\":%u,\"tid\":%u,\"name\":",
						  job->process, thread->number);
		g_hash_table_insert(job->threads, &thread->track, thread);
	}
	thread->root = root;
	return thread;
}

static GString *begin_slice(struct job *job, const struct thread *thread, uint32_t function,
			    uint64_t start_ns, uint64_t duration_ns)
{
	GString *text = g_string_append(kprof_sink_next(job->sink), thread->opening);

	g_string_append(text, job->names->pdata[function]);
	kprof_append_fixed(g_string_append(text, ",\"ts\":"), 0, start_ns, 3);
	kprof_append_fixed(g_string_append(text, ",\"dur\":"), 0, duration_ns, 3);
	return text;
}

static void put_call(const struct kprof_slice *call, void *data)
{
	struct job *job = data;
	struct thread *thread = thread_of(job, call->root, call->cpu, call->tid);
	GString *text;

	/* Unfinished calls end together, where rounding could take a callee past its caller. */
	thread->ties = call->start_ns + call->duration_ns == thread->end_ns ? thread->ties + 1 : 0;
	thread->end_ns = call->start_ns + call->duration_ns;
	text = begin_slice(job, thread, kprof_function_of(job->model->functions, call->call),
			   call->start_ns - job->origin_ns, call->duration_ns + thread->ties);
	kprof_append_number(text, ",\"args\":{\"cpu_ns\":", kprof_round(call->cpu_ns));
	g_string_append(text, call->unfinished ? ",\"unfinished\":true}},\n" : "}},\n");
}

static void put_run(const struct kprof_run *run, void *job)
{
	GString *text = begin_slice(job, thread_of(job, run->root, run->cpu, run->tid), run->function,
				    run->start_ns, run->duration_ns);

	kprof_append_number(text, ",\"args\":{\"samples\":", run->samples);
	g_string_append(text, "}},\n");
}

static void put_name(const struct job *job, const char *kind, unsigned int thread, const char *name)
{
	GString *text = kprof_sink_next(job->sink);

	g_string_append_printf(text,
			       "{\"ph\":\"M\",\"cat\":\"__metadata\",\"pid\":%u,\"tid\":%u,\"ts\":0,\"name\":\"%s_name\"",
			       job->process, thread, kind);
	kprof_append_quoted(text, ",\"args\":{\"name\":", name);
	g_string_append(text, "}}");
}

static gboolean name_thread([[maybe_unused]] void *key, void *value, void *data)
{
	const struct thread *thread = value;
	const struct job *job = data;
	g_autofree char *task = NULL, *name = NULL;

	if (kprof_path_has_task_name(thread->root)) {
		task = kprof_task_label(thread->root);
		name = g_strdup_printf("%s (%u)", task, thread->id);
	} else {
		name = g_strdup_printf("CPU %u %s", thread->id,
				       kprof_function(job->model->functions,
						      kprof_function_of(job->model->functions,
									thread->root))->name);
	}
	put_name(job, "thread", thread->number, name);
	g_string_append(kprof_sink_next(job->sink), ",\n");
	return TRUE;
}

static void put_process(struct job *job, unsigned int metric)
{
	const struct kprof_model *model = job->model;
	const struct kprof_metric *measured = &model->histograms[metric].metric;
	bool of_calls = measured->event == KPROF_EXACT_TIME;
	g_autofree char *name = of_calls ? g_strdup("calls") : g_strconcat(measured->name, " samples", NULL);

	job->process = metric + 1;
	if (of_calls)
		kprof_timeline_walk(model->profile, put_call, job, NULL);
	else
		kprof_runs_walk(model, metric, job->origin_ns, put_run, job);
	g_hash_table_foreach_remove(job->threads, name_thread, job);
	put_name(job, "process", job->process, name);
	g_string_append(kprof_sink_next(job->sink), job->process < model->metric_count ? ",\n" : "\n");
}

static void put_ending(const struct job *job)
{
	GString *text = g_string_append(kprof_sink_next(job->sink), "],\"displayTimeUnit\":\"ns\"");

	kprof_append_quoted(text, ",\"otherData\":{\"host\":", job->model->profile->host);
	kprof_append_quoted(text, ",\"kernel\":", job->model->profile->kernel_release);
	kprof_append_number(text, ",\"monotonic_origin_ns\":\"", job->origin_ns);
	g_string_append(text, "\"}}\n");
}

static void take_earlier(const struct kprof_slice *call, void *data)
{
	uint64_t *earliest_ns = data;

	*earliest_ns = MIN(*earliest_ns, call->start_ns);
}

/* Also finds a damaged timeline before anything is written. */
static bool find_origin(const struct kprof_profile *profile, uint64_t *origin_ns, GError **error)
{
	uint64_t earliest_ns = UINT64_MAX;

	if (!kprof_timeline_walk(profile, take_earlier, &earliest_ns, error))
		return false;
	kprof_for_each_cpu(cpu, profile)
		for (unsigned int i = 0; i < cpu->samples->len; i++)
			earliest_ns = MIN(earliest_ns,
					  g_array_index(cpu->samples, struct kprof_sample_row, i).time_ns);
	*origin_ns = MIN(earliest_ns, profile->capture.start_ns);
	return earliest_ns != UINT64_MAX ||
	       kprof_fail(error, "the profile has no timestamps to make a trace of; record with the sampler, or with --timeline");
}

static void *quote(const void *label, void *)
{
	return kprof_quote(label);
}

static bool write_trace(const struct kprof_model *model, const char *path, GError **error)
{
	g_autoptr(GHashTable) threads = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
							      free_thread);
	g_autoptr(GPtrArray) labels = kprof_labels_new(model);
	g_autoptr(GPtrArray) names = g_ptr_array_copy(labels, quote, NULL);
	struct job job = { .model = model, .names = names, .next_thread = FIRST_THREAD, .threads = threads };
	struct kprof_sink *sink kprof_auto(kprof_sink) = NULL;

	if (!find_origin(model->profile, &job.origin_ns, error))
		return false;
	sink = kprof_sink_open(path, false, error);
	if (!sink)
		return false;
	job.sink = sink;
	g_string_append(kprof_sink_next(sink), "{\"traceEvents\":[\n");
	for (unsigned int metric = 0; metric < model->metric_count; metric++)
		put_process(&job, metric);
	put_ending(&job);
	return kprof_sink_finish(sink, error);
}

const struct kprof_exporter kprof_trace_exporter = {
	.name = "trace",
	.write = write_trace,
	.needs_samples = true,
};
