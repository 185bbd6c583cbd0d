// SPDX-License-Identifier: GPL-2.0
#include "spots.h"

static unsigned int hash_spot(const void *data)
{
	const struct kprof_spot *spot = data;

	return (spot->function * 0x9e3779b1U + spot->location.symbol) * 0x9e3779b1U +
	       spot->location.offset;
}

static int compare_spots(const struct kprof_spot *a, const struct kprof_spot *b)
{
	if (a->function != b->function)
		return a->function < b->function ? -1 : 1;
	if (a->location.symbol != b->location.symbol)
		return a->location.symbol < b->location.symbol ? -1 : 1;
	return (a->location.offset > b->location.offset) - (a->location.offset < b->location.offset);
}

static int same_spot(const void *a, const void *b)
{
	return !compare_spots(a, b);
}

static int compare_pointed_to(const void *a, const void *b)
{
	return compare_spots(*(void *const *)a, *(void *const *)b);
}

static void add_metric(GPtrArray *spots, GHashTable *known, const struct kprof_model *model,
		       unsigned int metric)
{
	struct kprof_calltree *tree kprof_auto(kprof_calltree) = kprof_model_calltree(model, metric);
	const struct kprof_node *node = &tree->nodes[1];
	bool sites = kprof_spots_are_call_sites(model);

	kprof_for_each_cpu(cpu, model->profile) {
		for (uint32_t id = 0; id < cpu->paths->len; id++, node++) {
			const struct kprof_weight_row *row = kprof_cpu_weight(cpu, id);
			const struct kprof_path_row *path = kprof_cpu_path(cpu, id);
			struct kprof_spot key = { .function = node->function }, *spot;

			if (!node->counted || (!row->weight && !row->count))
				continue;
			if (kprof_path_has_code(path))
				key.location = sites ? path->site : path->code;
			spot = g_hash_table_lookup(known, &key);
			if (!spot) {
				spot = g_malloc0(sizeof(key) + model->metric_count * sizeof(*key.bins));
				*spot = key;
				g_hash_table_add(known, spot);
				g_ptr_array_add(spots, spot);
			}
			spot->bins[metric].self += (double)row->weight;
			if (!sites)
				spot->bins[metric].total += (double)row->weight;
			else if (&tree->nodes[node->outermost] == node)
				spot->bins[metric].total += node->bin.total;
			spot->bins[metric].count += row->count;
		}
	}
}

GPtrArray *kprof_spots_new(const struct kprof_model *model)
{
	g_autoptr(GHashTable) known = g_hash_table_new(hash_spot, same_spot);
	GPtrArray *spots = g_ptr_array_new_with_free_func(g_free);

	for (unsigned int i = 0; i < model->metric_count; i++)
		if (model->histograms[i].metric.event != KPROF_EXACT_TIME ||
		    kprof_spots_are_call_sites(model))
			add_metric(spots, known, model, i);
	g_ptr_array_sort(spots, compare_pointed_to);
	return spots;
}

unsigned int kprof_spots_find(const GPtrArray *spots, uint32_t function)
{
	unsigned int low = 0, high = spots->len;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;

		if (((const struct kprof_spot *)spots->pdata[middle])->function < function)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
