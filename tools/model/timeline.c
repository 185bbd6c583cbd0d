// SPDX-License-Identifier: GPL-2.0
/*
 * Replays all CPUs' records, one stretch between two contexts at a time and the
 * earliest first, so that a task's calls are seen in order wherever it ran.
 */
#include "timeline.h"

/* The exact engine hooks fewer frames than this. */
#define MAX_DEPTH 256

enum level { IN_TASK, IN_SOFTIRQ, IN_HARDIRQ, LEVELS };

struct open_call {
	const struct kprof_path_row *path;
	uint64_t start_ns;
	double billed_before;
	uint32_t switches;
};

struct track {
	GArray *calls;		/* struct open_call */
	const struct kprof_path_row *root;
	double billed;		/* ns, net of overhead */
};

struct task {
	uint64_t key;
	uint32_t tid;
	uint32_t cpu;
	uint32_t switches;
	uint64_t now_ns;	/* of its last event */
	struct track tracks[LEVELS];
};

struct stream {
	const struct kprof_cpu_profile *cpu;
	unsigned int row;
	const uint8_t *next;
	const uint8_t *end;
	struct kprof_timeline_context context;	/* of the stretch that comes next */
	uint64_t base_ns;
	uint64_t cycles;	/* since base_ns */
	struct task *task;
	struct track *track;
};

struct replay {
	kprof_slice_fn *visit;
	void *data;
	double ns_per_cycle;
	GHashTable *tasks;
	bool damaged;
};

static void end_call(struct replay *replay, struct task *task, struct track *track, bool unfinished)
{
	const struct open_call *call =
		&g_array_index(track->calls, struct open_call, track->calls->len - 1);
	/* An interrupt that was preempted has left its CPU, and goes on with its task. */
	bool with_task = call->switches != task->switches && task->tracks[IN_TASK].root;
	struct kprof_slice slice = {
		.call = call->path,
		.root = with_task ? task->tracks[IN_TASK].root : track->root,
		.cpu = task->cpu,
		.tid = task->tid,
		.start_ns = call->start_ns,
		.duration_ns = task->now_ns - call->start_ns,
		.cpu_ns = MAX(track->billed - call->billed_before, 0),
		.unfinished = unfinished,
	};

	track->calls->len--;
	replay->visit(&slice, replay->data);
}

static void cut_task(struct replay *replay, struct task *task)
{
	for (unsigned int level = LEVELS; task && level--;)
		while (task->tracks[level].calls->len)
			end_call(replay, task, &task->tracks[level], true);
}

static void free_task(void *data)
{
	struct task *task = data;

	for (unsigned int level = 0; level < LEVELS; level++)
		g_array_unref(task->tracks[level].calls);
	g_free(task);
}

static struct task *task_of(struct replay *replay, uint32_t tid, uint32_t cpu)
{
	/* Each CPU's idle task has the id 0. */
	uint64_t key = tid ? tid : (uint64_t)(cpu + 1) << 32;
	struct task *task = g_hash_table_lookup(replay->tasks, &key);

	if (task)
		return task;
	task = g_new(struct task, 1);
	*task = (struct task){ .key = key, .tid = tid };
	for (unsigned int level = 0; level < LEVELS; level++)
		task->tracks[level].calls = g_array_new(FALSE, FALSE, sizeof(struct open_call));
	g_hash_table_insert(replay->tasks, &task->key, task);
	return task;
}

static bool take(struct replay *replay, struct stream *stream, void *value, size_t size)
{
	replay->damaged |= size > (size_t)(stream->end - stream->next);
	if (replay->damaged)
		return false;
	memcpy(value, stream->next, size);
	stream->next += size;
	return true;
}

static const struct kprof_path_row *path_of(struct replay *replay, const struct stream *stream,
					    uint32_t id)
{
	replay->damaged |= id >= stream->cpu->paths->len;
	return replay->damaged ? NULL : kprof_cpu_path(stream->cpu, id);
}

static void enter_context(struct replay *replay, struct stream *stream)
{
	const struct kprof_timeline_context *context = &stream->context;
	const struct kprof_path_row *root = path_of(replay, stream, context->root);
	struct task *task = task_of(replay, context->tid, stream->cpu->counts.cpu);

	stream->task = NULL;
	if (!root || !context->root)
		return;
	/* It has run where nothing was recorded, or its id has been reused. */
	if (context->switches - task->switches > 1)
		cut_task(replay, task);
	task->switches = context->switches;
	task->cpu = stream->cpu->counts.cpu;
	stream->task = task;
	stream->track = &task->tracks[root->kind == KPROF_PATH_HARDIRQ ? IN_HARDIRQ :
				      root->kind == KPROF_PATH_SOFTIRQ ? IN_SOFTIRQ : IN_TASK];
	stream->track->root = root;
	stream->base_ns = context->time_ns - (uint64_t)(context->cycles_ago * replay->ns_per_cycle);
	stream->cycles = 0;
}

/* The two clocks drift a little, and time must not run backwards at a new context. */
static void pass(struct replay *replay, struct stream *stream, uint64_t cycles, double billed)
{
	double since_ns;

	stream->cycles += cycles;
	if (!stream->task)
		return;
	since_ns = MIN((double)stream->cycles * replay->ns_per_cycle, 0x1p63);
	stream->task->now_ns = MAX(stream->task->now_ns, stream->base_ns + (uint64_t)since_ns);
	stream->track->billed += billed * replay->ns_per_cycle;
}

static void replay_entry(struct replay *replay, struct stream *stream, uint64_t cycles)
{
	const struct kprof_call_counts *costs = &stream->cpu->counts.calls;
	struct open_call call;
	uint32_t id = 0;

	take(replay, stream, &id, KPROF_RECORD_PATH_BYTES);
	call.path = path_of(replay, stream, id);
	replay->damaged |= !stream->task || stream->track->calls->len == MAX_DEPTH;
	if (replay->damaged)
		return;
	pass(replay, stream, cycles,
	     (double)cycles - (double)costs->cost_cycles + (double)costs->callee_cycles);
	call.start_ns = stream->task->now_ns;
	call.billed_before = stream->track->billed;
	call.switches = stream->task->switches;
	g_array_append_val(stream->track->calls, call);
}

static void replay_return(struct replay *replay, struct stream *stream, uint64_t cycles)
{
	pass(replay, stream, cycles, (double)cycles - (double)stream->cpu->counts.calls.callee_cycles);
	/* The entry may have been dropped. */
	if (stream->task && stream->track->calls->len)
		end_call(replay, stream->task, stream->track, false);
}

static bool next_row(struct replay *replay, struct stream *stream)
{
	const struct kprof_timeline_row *rows = (const void *)stream->cpu->timeline->data;
	bool more = stream->row < stream->cpu->timeline->len;
	unsigned int row = stream->row;

	if (!more || (row && rows[row].sequence != rows[row - 1].sequence + 1)) {
		cut_task(replay, stream->task);
		stream->task = NULL;
	}
	if (more) {
		stream->next = rows[row].records;
		stream->end = stream->next + rows[row].size;
		stream->row++;
	}
	return more;
}

/* Returns whether a context has come, and with it another stretch. */
static bool replay_stretch(struct replay *replay, struct stream *stream)
{
	const struct kprof_call_counts *costs = &stream->cpu->counts.calls;

	while (!replay->damaged) {
		uint64_t value, cycles = 0;
		uint16_t head = 0;

		while (stream->next == stream->end)
			if (!next_row(replay, stream))
				return false;
		take(replay, stream, &head, sizeof(head));
		value = head >> KPROF_RECORD_TYPE_BITS;
		switch (head ^ value << KPROF_RECORD_TYPE_BITS) {
		case KPROF_RECORD_RETURN:
			replay_return(replay, stream, value);
			break;
		case KPROF_RECORD_ENTRY:
			replay_entry(replay, stream, value);
			break;
		case KPROF_RECORD_PAUSE:
			pass(replay, stream, value, -(double)costs->after_slow_cycles);
			break;
		default:
			if (value == KPROF_EXTENDED_CONTEXT)
				return take(replay, stream, &stream->context, sizeof(stream->context));
			replay->damaged |= value > KPROF_EXTENDED_PAUSE;
			take(replay, stream, &cycles, sizeof(cycles));
			pass(replay, stream, cycles, value == KPROF_EXTENDED_WAIT ? (double)cycles : 0);
		}
	}
	return false;
}

static int earliest_first(const void *left, const void *right, [[maybe_unused]] void *data)
{
	const struct stream *a = left, *b = right;

	return (a->context.time_ns > b->context.time_ns) - (a->context.time_ns < b->context.time_ns);
}

static void cut_remaining([[maybe_unused]] void *key, void *task, void *replay)
{
	cut_task(replay, task);
}

bool kprof_timeline_walk(const struct kprof_profile *profile, kprof_slice_fn *visit, void *data,
			 GError **error)
{
	g_autoptr(GHashTable) tasks = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_task);
	g_autofree struct stream *streams = g_new0(struct stream, profile->cpus->len + 1);
	struct replay replay = { .visit = visit, .data = data, .tasks = tasks };
	g_autoptr(GSequence) waiting = g_sequence_new(NULL);
	struct stream *stream = streams;

	if (!profile->capture.timeline)
		return true;
	if (profile->is_part)
		return kprof_fail(error, "a timeline cannot be filtered; export it whole and choose tracks in the viewer");
	replay.ns_per_cycle = kprof_profile_cycles_ns(profile, 1);
	kprof_for_each_cpu(cpu, profile) {
		stream->cpu = cpu;
		if (replay_stretch(&replay, stream))
			g_sequence_insert_sorted(waiting, stream, earliest_first, NULL);
		stream++;
	}

	while (!g_sequence_is_empty(waiting)) {
		GSequenceIter *first = g_sequence_get_begin_iter(waiting);

		stream = g_sequence_get(first);
		enter_context(&replay, stream);
		if (replay_stretch(&replay, stream))
			g_sequence_sort_changed(first, earliest_first, NULL);
		else
			g_sequence_remove(first);
	}
	g_hash_table_foreach(tasks, cut_remaining, &replay);
	return !replay.damaged || kprof_fail(error, "the profile's timeline is damaged");
}
