// SPDX-License-Identifier: GPL-2.0
#include "calltree.h"

struct builder {
	struct kprof_calltree *tree;
	const struct kprof_profile *profile;
	const struct kprof_functions *functions;
	const struct kprof_metric *metric;
	uint8_t *domain_of_function;
	bool with_idle;
};

static enum kprof_domain domain_of_function(const struct builder *builder, uint32_t id)
{
	const struct kprof_function *function = kprof_function(builder->functions, id);

	if (id == KPROF_PATH_GUEST)
		return KPROF_DOMAIN_GUEST;
	if (id == KPROF_PATH_IDLE && !builder->with_idle)
		return KPROF_DOMAIN_IDLE;
	if (!strcmp(function->image, "kprof"))
		return KPROF_DOMAIN_PROFILER;
	return KPROF_DOMAIN_KERNEL;
}

/* These enter the guest through code that ftrace cannot see, so it is their self time. */
static bool runs_guest(const struct kprof_function *function)
{
	return g_str_has_prefix(function->image, "kvm_") &&
	       (!strcmp(function->name, "vmx_vcpu_run") || !strcmp(function->name, "svm_vcpu_run"));
}

static enum kprof_domain domain_of_self(const struct builder *builder,
					const struct kprof_path_row *path,
					const struct kprof_node *node)
{
	if (node->inherited != KPROF_DOMAIN_KERNEL)
		return node->inherited;
	if (path->kind == KPROF_PATH_SAMPLE)
		return kprof_sample_is_outside(path) ? KPROF_DOMAIN_USER : KPROF_DOMAIN_KERNEL;
	if (kprof_path_has_code(path))
		return runs_guest(kprof_function(builder->functions, node->function)) ?
			       KPROF_DOMAIN_GUEST : KPROF_DOMAIN_KERNEL;
	if (builder->profile->capture.narrowed)
		return KPROF_DOMAIN_UNSELECTED;
	return path->kind == KPROF_PATH_TASK ? KPROF_DOMAIN_USER : KPROF_DOMAIN_KERNEL;
}

static void weigh(struct builder *builder, const struct kprof_cpu_profile *cpu, uint32_t id,
		  struct kprof_node *node, struct kprof_node *owner)
{
	const struct kprof_weight_row *row = kprof_cpu_weight(cpu, id);
	enum kprof_domain domain = domain_of_self(builder, kprof_cpu_path(cpu, id), node);
	struct kprof_bin bin = { (double)row->weight, (double)row->weight, row->count };

	kprof_bin_add(&builder->tree->domains[domain], &bin);
	node->counted = domain == KPROF_DOMAIN_KERNEL;
	if (node->counted) {
		kprof_bin_add(&owner->bin, &bin);
		owner->total_count += bin.count;
	}
}

static void add_cpu(struct builder *builder, const struct kprof_cpu_profile *cpu, uint32_t base)
{
	bool exact = kprof_profile_is_exact(builder->profile);
	struct kprof_node *nodes = builder->tree->nodes;

	for (uint32_t id = 1; id < cpu->paths->len; id++) {
		const struct kprof_path_row *path = kprof_cpu_path(cpu, id);
		struct kprof_node *node = &nodes[base + id], *owner = node, *parent;

		if (path->kind == KPROF_PATH_LATENCY)
			continue;
		/* Tasks share one tree, and the root of each has only user time. */
		if (path->parent && kprof_cpu_path(cpu, path->parent)->kind != KPROF_PATH_TASK)
			node->parent = base + path->parent;
		parent = &nodes[node->parent];
		node->function = kprof_function_of(builder->functions, path);
		node->inherited = parent->inherited != KPROF_DOMAIN_KERNEL ?
			parent->inherited : builder->domain_of_function[node->function];
		node->truncated = parent->truncated || path->kind == KPROF_PATH_TRUNCATED;

		/* Beside the exact engine, a PC hangs under the call that it is in. */
		if (exact && path->kind == KPROF_PATH_SAMPLE && node->function == parent->function) {
			owner = parent;
		} else if (path->kind != KPROF_PATH_TASK) {
			node->outermost = base + id;
			node->next_sibling = parent->first_child;
			parent->first_child = base + id;
		}
		if (kprof_metric_weighs(builder->metric, path))
			weigh(builder, cpu, id, node, owner);
	}
}

/* A node, and the end of its subtree, in depth-first order. */
struct span {
	uint32_t node;
	uint32_t function;
	uint32_t end;
};

/* From the sizes of the subtrees, because following links would wait for memory at every step. */
static struct span *order_depth_first(const struct kprof_calltree *tree)
{
	g_autofree uint32_t *room = g_new0(uint32_t, tree->size);
	struct span *spans = g_new0(struct span, tree->size);

	for (uint32_t id = tree->size; id-- > 1;)
		room[tree->nodes[id].parent] += room[id] + 1;
	/* Each node's entry turns from its number of descendants into the place for the next. */
	room[0] = 1;
	for (uint32_t id = 1; id < tree->size; id++) {
		const struct kprof_node *node = &tree->nodes[id];
		uint32_t place = room[node->parent], end = place + 1 + room[id];

		if (node->outermost)
			spans[place] = (struct span){ id, node->function, end };
		room[node->parent] = end;
		room[id] = place + 1;
	}
	return spans;
}

static void find_outermost(struct kprof_calltree *tree)
{
	g_autofree struct span *open = g_new0(struct span, tree->function_count);
	g_autofree struct span *spans = order_depth_first(tree);

	for (uint32_t place = 1; place < tree->size; place++) {
		struct span *outer = &open[spans[place].function];

		if (outer->end <= place)
			*outer = spans[place];
		else if (spans[place].node)
			tree->nodes[spans[place].node].outermost = outer->node;
	}
}

struct kprof_calltree *kprof_calltree_new(const struct kprof_profile *profile,
					  const struct kprof_functions *functions,
					  const struct kprof_metric *metric, bool with_idle)
{
	g_autofree uint8_t *domains = g_new(uint8_t, functions->list->len);
	struct kprof_calltree *tree = g_new0(struct kprof_calltree, 1);
	struct builder builder = { tree, profile, functions, metric, domains, with_idle };
	uint32_t base = 1;

	tree->function_count = functions->list->len;
	for (uint32_t id = 0; id < tree->function_count; id++)
		domains[id] = domain_of_function(&builder, id);
	tree->size = 1;
	kprof_for_each_cpu(cpu, profile)
		tree->size += cpu->paths->len;
	tree->nodes = g_new0(struct kprof_node, tree->size);

	kprof_for_each_cpu(cpu, profile) {
		add_cpu(&builder, cpu, base);
		base += cpu->paths->len;
	}
	for (uint32_t id = tree->size; id-- > 1;) {
		const struct kprof_node *node = &tree->nodes[id];

		tree->nodes[node->parent].bin.total += node->bin.total;
		if (metric->event != KPROF_EXACT_TIME)
			tree->nodes[node->parent].total_count += node->total_count;
	}
	find_outermost(tree);
	return tree;
}

void kprof_calltree_free(struct kprof_calltree *tree)
{
	g_free(tree->nodes);
	g_free(tree);
}
