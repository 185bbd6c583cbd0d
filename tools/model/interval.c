// SPDX-License-Identifier: GPL-2.0
#include "fields.h"
#include "interval.h"
#include "metric.h"

struct cutter {
	const struct kprof_profile *whole;
	struct kprof_profile *interval;
	uint32_t *symbols;	/* in the interval, by the whole's; 0 until used */
	struct kprof_metric levels[KPROF_MAX_METRICS];
	unsigned int level_count;
};

static void keep_symbol(const struct cutter *cutter, struct kprof_location *location)
{
	uint32_t *copy = &cutter->symbols[location->symbol];

	if (location->symbol && !*copy) {
		struct kprof_symbol symbol = *kprof_profile_symbol(cutter->whole, location->symbol);
		const char *build_id = g_hash_table_lookup(cutter->whole->build_ids, symbol.image);

		if (build_id)
			kprof_profile_set_build_id(cutter->interval, symbol.image, build_id);
		*copy = kprof_profile_copy_symbol(cutter->interval, symbol);
	}
	location->symbol = *copy;
}

static struct kprof_weight_row weight_since(const struct cutter *cutter,
					    const struct kprof_cpu_profile *now,
					    const struct kprof_cpu_profile *mark, uint32_t id)
{
	const struct kprof_path_row *path = kprof_cpu_path(now, id);
	struct kprof_weight_row row = *kprof_cpu_weight(now, id);

	if (id >= mark->weights->len)
		return row;
	for (unsigned int i = 0; i < cutter->level_count; i++)
		if (kprof_metric_weighs(&cutter->levels[i], path))
			return row;
	row.count -= kprof_cpu_weight(mark, id)->count;
	/* A bucket's weight is its longest duration, and that of the fates is the live blocks' age. */
	if (path->kind == KPROF_PATH_LATENCY)
		row.weight = row.count ? row.weight : 0;
	else if (!kprof_profile_is_alloc(cutter->whole) || path->event != KPROF_FIGURE_FATES)
		row.weight -= kprof_cpu_weight(mark, id)->weight;
	return row;
}

static void cut_paths(const struct cutter *cutter, const struct kprof_cpu_profile *now,
		      const struct kprof_cpu_profile *mark, struct kprof_cpu_profile *cut)
{
	/* First whether a path is needed, then where its copy is. */
	g_autofree uint32_t *copies = g_new0(uint32_t, now->paths->len + 1);

	for (uint32_t id = now->paths->len; id-- > 1;) {
		struct kprof_weight_row row = weight_since(cutter, now, mark, id);

		if (copies[id] || row.weight || row.count)
			copies[id] = copies[kprof_cpu_path(now, id)->parent] = true;
	}
	copies[0] = kprof_cpu_add_path(cut, &(struct kprof_path_row){});
	for (uint32_t id = 1; id < now->paths->len; id++) {
		struct kprof_path_row path = *kprof_cpu_path(now, id);

		if (!copies[id])
			continue;
		path.parent = copies[path.parent];
		if (kprof_path_has_code(&path))
			keep_symbol(cutter, &path.code);
		if (path.kind == KPROF_PATH_CALL)
			keep_symbol(cutter, &path.site);
		copies[id] = kprof_cpu_add_path(cut, &path);
		*kprof_cpu_weight(cut, copies[id]) = weight_since(cutter, now, mark, id);
	}
}

static void describe(const struct cutter *cutter, const struct kprof_profile *mark)
{
	struct kprof_profile *interval = cutter->interval;

	kprof_profile_copy_capture(interval, cutter->whole);
	interval->capture.start_ns += mark->capture.duration_ns;
	interval->capture.duration_ns -= mark->capture.duration_ns;
	interval->host = kprof_profile_keep(interval, cutter->whole->host);
	interval->kernel_release = kprof_profile_keep(interval, cutter->whole->kernel_release);
}

struct kprof_profile *kprof_interval_new(const struct kprof_profile *whole,
					 struct kprof_profile *mark)
{
	g_autofree uint32_t *symbols = g_new0(uint32_t, whole->symbols->len);
	struct cutter cutter = { .whole = whole, .interval = kprof_profile_new(), .symbols = symbols };

	for (unsigned int i = 0; i < kprof_metric_count(whole); i++)
		if (kprof_metric(whole, i).is_level)
			cutter.levels[cutter.level_count++] = kprof_metric(whole, i);
	describe(&cutter, mark);
	kprof_for_each_cpu(cpu, whole) {
		const struct kprof_cpu_profile *before = kprof_profile_cpu(mark, cpu->counts.cpu);
		struct kprof_cpu_profile *cut = kprof_profile_cpu(cutter.interval, cpu->counts.cpu);

		cut_paths(&cutter, cpu, before, cut);
		cut->counts = cpu->counts;
		kprof_counts_subtract(&cut->counts, &before->counts);
		cut->counts.ring_dropped = 0;
		cut->counts.paths = cut->paths->len;
	}
	return cutter.interval;
}

void kprof_interval_mark(struct kprof_profile *mark, const struct kprof_profile *whole)
{
	mark->capture = whole->capture;
	kprof_for_each_cpu(cpu, whole) {
		struct kprof_cpu_profile *marked = kprof_profile_cpu(mark, cpu->counts.cpu);

		marked->counts = cpu->counts;
		g_array_append_vals(g_array_set_size(marked->weights, 0), cpu->weights->data,
				    cpu->weights->len);
	}
}
