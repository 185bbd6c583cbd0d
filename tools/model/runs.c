// SPDX-License-Identifier: GPL-2.0
/*
 * A sample stands for the time since the one before it on its CPU. Where the
 * event is time, those of each path are stretched to add up to its weight.
 */
#include "runs.h"

/* A longer gap means that there was nothing to sample, or that samples were left out. */
#define LONGEST_GAP	2	/* times the typical one */

struct span {
	uint64_t end_ns;
	double length_ns;
	const struct kprof_cpu_profile *cpu;
	const struct kprof_sample_row *sample;
	uint32_t node;
};

struct track {
	uint64_t key;
	uint64_t end_ns;
	uint64_t samples;
	GArray *open;		/* struct kprof_run, outermost first; samples is the track's then */
};

struct walk {
	const struct kprof_calltree *tree;
	kprof_run_fn *visit;
	void *data;
	GHashTable *tracks;
	GArray *chain;		/* functions, innermost first */
};

static uint64_t to_grain(double ns)
{
	return (uint64_t)CLAMP(ns / KPROF_RUN_GRAIN_NS + 0.5, 0, 0x1p55) * KPROF_RUN_GRAIN_NS;
}

static double mean_weight_ns(const struct kprof_metric *metric, const struct span *span)
{
	const struct kprof_weight_row *row = kprof_cpu_weight(span->cpu, span->sample->path);

	return kprof_metric_scale(metric, (double)row->weight) / (double)MAX(row->count, 1);
}

/* @spans are one CPU's, in order of time. */
static void measure(const struct kprof_metric *metric, struct span *spans, size_t count)
{
	struct share { double gaps, weight, given; } *shares;
	bool is_time = metric->ns_per_unit > 0;
	double mean_gap = (double)(spans[count - 1].end_ns - spans[0].end_ns) / (double)count;

	shares = g_new0(struct share, spans->cpu->paths->len);
	for (struct span *span = spans; span < spans + count; span++) {
		double typical = is_time ? mean_weight_ns(metric, span) : mean_gap;
		double gap = span > spans ? (double)(span->end_ns - span[-1].end_ns) : typical;

		span->length_ns = MAX(gap > LONGEST_GAP * typical ? typical : gap, KPROF_RUN_GRAIN_NS);
		shares[span->sample->path].gaps += span->length_ns;
		shares[span->sample->path].weight += typical;
	}
	for (struct span *span = spans; is_time && span < spans + count; span++) {
		struct share *share = &shares[span->sample->path];
		uint64_t before = to_grain(share->given);

		share->given += span->length_ns * share->weight / share->gaps;
		span->length_ns = (double)(to_grain(share->given) - before);
	}
	g_free(shares);
}

static int earliest_first(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return (a->end_ns > b->end_ns) - (a->end_ns < b->end_ns);
}

static GArray *find_spans(const struct kprof_profile *profile, const struct kprof_metric *metric,
			  uint64_t origin_ns)
{
	GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
	uint32_t base = 1;

	kprof_for_each_cpu(cpu, profile) {
		const struct kprof_sample_row *samples = (const void *)cpu->samples->data;
		unsigned int first = spans->len;

		for (unsigned int i = 0; i < cpu->samples->len; i++)
			if (kprof_metric_weighs(metric, kprof_cpu_path(cpu, samples[i].path)))
				g_array_append_vals(spans, &(struct span){
					samples[i].time_ns - origin_ns, 0, cpu, &samples[i],
					base + samples[i].path
				}, 1);
		base += cpu->paths->len;
		if (spans->len == first)
			continue;
		qsort(&g_array_index(spans, struct span, first), spans->len - first, sizeof(struct span),
		      earliest_first);
		measure(metric, &g_array_index(spans, struct span, first), spans->len - first);
	}
	/* Tasks move between CPUs. */
	g_array_sort(spans, earliest_first);
	return spans;
}

static void close_runs(const struct walk *walk, struct track *track, unsigned int depth)
{
	for (unsigned int i = depth; i < track->open->len; i++) {
		struct kprof_run *run = &g_array_index(track->open, struct kprof_run, i);

		run->duration_ns = track->end_ns - run->start_ns;
		run->samples = track->samples - run->samples;
		walk->visit(run, walk->data);
	}
	g_array_set_size(track->open, depth);
}

static struct track *track_of(const struct walk *walk, uint64_t key)
{
	struct track *track = g_hash_table_lookup(walk->tracks, &key);

	if (!track) {
		track = g_new(struct track, 1);
		*track = (struct track){ key, 0, 0, g_array_new(FALSE, FALSE, sizeof(struct kprof_run)) };
		g_hash_table_insert(walk->tracks, &track->key, track);
	}
	return track;
}

static void add_span(const struct walk *walk, const struct span *span)
{
	struct kprof_run run = { .cpu = span->cpu->counts.cpu, .tid = span->sample->tid };
	uint64_t length_ns = to_grain(span->length_ns);
	const struct kprof_node *nodes = walk->tree->nodes;
	GArray *chain = g_array_set_size(walk->chain, 0);
	struct track *track;

	for (uint32_t id = span->node; id; id = nodes[id].parent)
		if (nodes[id].outermost)
			g_array_append_val(chain, nodes[id].function);
	for (run.root = kprof_cpu_path(span->cpu, span->sample->path); run.root->parent;)
		run.root = kprof_cpu_path(span->cpu, run.root->parent);
	track = track_of(walk, kprof_track_of(run.root, run.cpu, run.tid));

	run.samples = track->samples;
	run.start_ns = to_grain((double)span->end_ns - span->length_ns);
	if (run.start_ns > track->end_ns + length_ns / 2)
		close_runs(walk, track, 0);
	else
		run.start_ns = track->end_ns;
	for (unsigned int depth = 0; depth < chain->len; depth++) {
		run.function = g_array_index(chain, uint32_t, chain->len - 1 - depth);
		if (depth < track->open->len &&
		    g_array_index(track->open, struct kprof_run, depth).function == run.function)
			continue;
		close_runs(walk, track, depth);
		g_array_append_val(track->open, run);
	}
	close_runs(walk, track, chain->len);
	track->end_ns = run.start_ns + length_ns;
	track->samples++;
}

static void finish_track([[maybe_unused]] void *key, void *data, void *walk)
{
	struct track *track = data;

	close_runs(walk, track, 0);
	g_array_unref(track->open);
}

void kprof_runs_walk(const struct kprof_model *model, unsigned int metric, uint64_t origin_ns,
		     kprof_run_fn *visit, void *data)
{
	struct kprof_calltree *tree kprof_auto(kprof_calltree) = kprof_model_calltree(model, metric);
	g_autoptr(GArray) spans = find_spans(model->profile, &model->histograms[metric].metric, origin_ns);
	g_autoptr(GHashTable) tracks = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
	g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	struct walk walk = { tree, visit, data, tracks, chain };

	for (unsigned int i = 0; i < spans->len; i++)
		if (tree->nodes[g_array_index(spans, struct span, i).node].counted)
			add_span(&walk, &g_array_index(spans, struct span, i));
	g_hash_table_foreach(tracks, finish_track, &walk);
}
