// SPDX-License-Identifier: GPL-2.0
#include "histogram.h"

/* Noise in the subtracted overhead cancels out in sums; only what is left below zero is cut. */
static void settle(struct kprof_histogram *histogram, unsigned int function_count)
{
	double kernel = 0;

	for (unsigned int i = 0; i < function_count; i++) {
		histogram->bins[i].self = MAX(histogram->bins[i].self, 0);
		kernel += histogram->bins[i].self;
	}
	for (unsigned int i = 0; i < function_count; i++) {
		struct kprof_bin *bin = &histogram->bins[i];

		bin->total = CLAMP(bin->total, bin->self, kernel);
	}
	histogram->domains[KPROF_DOMAIN_KERNEL].self = kernel;
	for (unsigned int i = 0; i < KPROF_DOMAIN_COUNT; i++) {
		histogram->domains[i].self = MAX(histogram->domains[i].self, 0);
		histogram->all.self += histogram->domains[i].self;
		histogram->all.count += histogram->domains[i].count;
	}
}

void kprof_histogram_init(struct kprof_histogram *histogram, const struct kprof_profile *profile,
			  const struct kprof_functions *functions, unsigned int metric,
			  bool with_idle)
{
	struct kprof_calltree *tree kprof_auto(kprof_calltree) = NULL;

	*histogram = (struct kprof_histogram){
		.metric = kprof_metric(profile, metric),
		.bins = g_new0(struct kprof_bin, functions->list->len),
	};
	tree = kprof_calltree_new(profile, functions, &histogram->metric, with_idle);
	memcpy(histogram->domains, tree->domains, sizeof(histogram->domains));
	for (uint32_t id = 1; id < tree->size; id++) {
		const struct kprof_node *node = &tree->nodes[id];
		struct kprof_bin bin = node->bin;

		if (node->outermost != id)
			bin.total = 0;
		kprof_bin_add(&histogram->bins[node->function], &bin);
		if (node->truncated)
			histogram->truncated += bin.count;
	}
	settle(histogram, functions->list->len);
}

void kprof_histogram_clear(struct kprof_histogram *histogram)
{
	g_free(histogram->bins);
}
