// SPDX-License-Identifier: GPL-2.0
#include "latency.h"

static void free_durations(void *data)
{
	struct kprof_durations *durations = data;

	g_clear_pointer(&durations->callers, g_ptr_array_unref);
	g_array_unref(durations->buckets);
	g_free(durations);
}

static struct kprof_durations *new_durations(uint32_t function)
{
	struct kprof_durations *durations = g_new0(struct kprof_durations, 1);

	durations->function = function;
	durations->buckets = g_array_new(FALSE, FALSE, sizeof(struct kprof_weight_row));
	return durations;
}

static struct kprof_durations *of_callee(GHashTable *latencies, uint32_t function)
{
	struct kprof_durations *callee = g_hash_table_lookup(latencies, GUINT_TO_POINTER(function));

	if (!callee) {
		callee = new_durations(function);
		callee->callers = g_ptr_array_new_with_free_func(free_durations);
		g_hash_table_insert(latencies, GUINT_TO_POINTER(function), callee);
	}
	return callee;
}

static struct kprof_durations *of_caller(GPtrArray *callers, uint32_t function)
{
	/* From the end, where the caller of the last bucket is likely to be. */
	for (unsigned int i = callers->len; i--;)
		if (((struct kprof_durations *)callers->pdata[i])->function == function)
			return callers->pdata[i];
	g_ptr_array_add(callers, new_durations(function));
	return callers->pdata[callers->len - 1];
}

static void add_bucket(struct kprof_durations *durations, struct kprof_weight_row bucket)
{
	bucket.weight = MAX(bucket.weight, 0);
	durations->count += bucket.count;
	g_array_append_val(durations->buckets, bucket);
}

/* The call site names the caller even if --only has left it out; a tail call has none. */
static uint32_t caller_of(const struct kprof_model *model, const struct kprof_cpu_profile *cpu,
			  const struct kprof_path_row *call)
{
	const struct kprof_path_row *parent = kprof_cpu_path(cpu, call->parent);

	if (call->site.symbol || !kprof_path_has_code(parent))
		return model->functions->of_symbol[call->site.symbol];
	return kprof_function_of(model->functions, parent);
}

static int shortest_first(const void *left, const void *right)
{
	const struct kprof_weight_row *a = left, *b = right;

	return (a->weight > b->weight) - (a->weight < b->weight);
}

static int busiest_first(const void *left, const void *right)
{
	const struct kprof_durations *a = *(void *const *)left, *b = *(void *const *)right;

	return (a->count < b->count) - (a->count > b->count);
}

static void put_in_order([[maybe_unused]] void *function, void *data, void *)
{
	struct kprof_durations *callee = data;

	g_array_sort(callee->buckets, shortest_first);
	g_ptr_array_sort(callee->callers, busiest_first);
	for (unsigned int i = 0; i < callee->callers->len; i++)
		g_array_sort(((struct kprof_durations *)callee->callers->pdata[i])->buckets,
			     shortest_first);
}

GHashTable *kprof_latencies_new(const struct kprof_model *model)
{
	struct kprof_calltree *tree kprof_auto(kprof_calltree) = kprof_model_calltree(model, 0);
	GHashTable *latencies = g_hash_table_new_full(NULL, NULL, NULL, free_durations);
	const struct kprof_node *nodes = &tree->nodes[1];

	kprof_for_each_cpu(cpu, model->profile) {
		for (uint32_t id = 1; id < cpu->paths->len; id++) {
			const struct kprof_path_row *path = kprof_cpu_path(cpu, id);
			const struct kprof_path_row *call = kprof_cpu_path(cpu, path->parent);
			const struct kprof_weight_row *bucket = kprof_cpu_weight(cpu, id);
			struct kprof_durations *callee;

			if (path->kind != KPROF_PATH_LATENCY || call->kind != KPROF_PATH_CALL ||
			    !nodes[path->parent].counted || !bucket->count)
				continue;
			callee = of_callee(latencies, nodes[path->parent].function);
			add_bucket(callee, *bucket);
			add_bucket(of_caller(callee->callers, caller_of(model, cpu, call)), *bucket);
		}
		nodes += cpu->paths->len;
	}
	g_hash_table_foreach(latencies, put_in_order, NULL);
	return latencies;
}

uint64_t kprof_durations_percentile(const struct kprof_durations *durations, unsigned int percent)
{
	const struct kprof_weight_row *bucket = (const void *)durations->buckets->data;
	const struct kprof_weight_row *last = bucket + durations->buckets->len - 1;

	for (uint64_t seen = bucket->count; bucket < last && 100 * seen < percent * durations->count;)
		seen += (++bucket)->count;
	return bucket->weight;
}
