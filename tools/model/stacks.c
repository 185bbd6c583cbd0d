// SPDX-License-Identifier: GPL-2.0
#include "labels.h"
#include "stacks.h"
#include "util/tokens.h"

/* A node of the call tree that waits to join the stack of this frame under that parent. */
struct member {
	struct kprof_stack stack;
	uint32_t node;
};

struct builder {
	struct kprof_stacks *stacks;
	const struct kprof_model *model;
	const struct kprof_calltree *tree;
	GArray *pending;	/* struct member; the last ones make the next stack */
	GHashTable *tasks;	/* label -> frame */
	uint32_t *stack_of;	/* by node; the nodes are the same in every metric's tree */
};

static uint32_t frame_of_task(struct builder *builder, const struct kprof_path_row *root)
{
	g_autofree char *label = kprof_task_label(root);
	uint32_t frame = GPOINTER_TO_UINT(g_hash_table_lookup(builder->tasks, label));

	if (!frame) {
		frame = builder->stacks->labels->len;
		g_hash_table_insert(builder->tasks, label, GUINT_TO_POINTER(frame));
		g_ptr_array_add(builder->stacks->labels, g_steal_pointer(&label));
	}
	return frame;
}

static void queue(struct builder *builder, uint32_t node, uint32_t parent, uint32_t frame)
{
	struct member member = { { parent, frame, builder->stacks->list[parent].depth + 1 }, node };

	g_array_append_val(builder->pending, member);
}

/* The call tree has no nodes for tasks, so a first node stands in for its task's too. */
static void queue_roots(struct builder *builder)
{
	uint32_t base = 1;

	kprof_for_each_cpu(cpu, builder->model->profile) {
		for (uint32_t id = 1; id < cpu->paths->len; id++) {
			const struct kprof_node *node = &builder->tree->nodes[base + id];
			const struct kprof_path_row *root = kprof_cpu_path(cpu, id);

			if (node->parent || !node->outermost)
				continue;
			if (root->parent)
				root = kprof_cpu_path(cpu, root->parent);
			queue(builder, base + id, 0, kprof_path_has_task_name(root) ?
			      frame_of_task(builder, root) : node->function);
		}
		base += cpu->paths->len;
	}
}

static void join(struct builder *builder, uint32_t id, uint32_t stack)
{
	const struct kprof_node *nodes = builder->tree->nodes;

	if (kprof_frame_is_task(builder->stacks, builder->stacks->list[stack].frame)) {
		queue(builder, id, stack, nodes[id].function);
		return;
	}
	builder->stack_of[id] = stack;
	for (id = nodes[id].first_child; id; id = nodes[id].next_sibling)
		queue(builder, id, stack, nodes[id].function);
}

static int last_frame_first(const void *left, const void *right)
{
	const struct kprof_stack *a = left, *b = right;

	return (a->frame < b->frame) - (a->frame > b->frame);
}

/* Sorting each set of siblings finds the equal ones, with no table that would outgrow the caches. */
static void grow(struct builder *builder)
{
	g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	struct kprof_stacks *stacks = builder->stacks;
	GArray *pending = builder->pending;
	unsigned int sorted = 0;

	queue_roots(builder);
	while (pending->len) {
		struct member *members = (struct member *)pending->data;
		struct kprof_stack *stack = &stacks->list[stacks->size];

		qsort(members + sorted, pending->len - sorted, sizeof(*members), last_frame_first);
		sorted = pending->len;
		*stack = members[sorted - 1].stack;
		g_array_set_size(nodes, 0);
		while (sorted && !memcmp(stack, &members[sorted - 1].stack, sizeof(*stack)))
			g_array_append_val(nodes, members[--sorted].node);
		g_array_set_size(pending, sorted);
		for (unsigned int i = 0; i < nodes->len; i++)
			join(builder, g_array_index(nodes, uint32_t, i), stacks->size);
		stacks->size++;
	}
}

static uint64_t rounded(const struct kprof_metric *metric, double weight)
{
	return kprof_round(kprof_metric_scale(metric, weight));
}

/*
 * Subtracting the overhead can leave a path below zero, which no other tool
 * takes. So each function's self weight is shared out among its stacks that are
 * above zero. Rounding the running sum keeps the errors from adding up.
 */
static void share_out(const struct kprof_stacks *stacks, const struct kprof_histogram *histogram,
		      const double *measured, uint64_t *self)
{
	struct share { double start, whole, given; uint64_t reached; } *shares;
	double start = 0;

	shares = g_new0(struct share, stacks->function_count);
	for (uint32_t id = 0; id < stacks->function_count; id++) {
		shares[id].start = start;
		shares[id].reached = rounded(&histogram->metric, start);
		start += histogram->bins[id].self;
	}
	for (uint32_t id = 1; id < stacks->size; id++)
		if (measured[id] > 0)
			shares[stacks->list[id].frame].whole += measured[id];
	for (uint32_t id = 1; id < stacks->size; id++) {
		uint32_t function = stacks->list[id].frame;
		struct share *share;

		if (measured[id] <= 0)
			continue;
		share = &shares[function];
		share->given += measured[id];
		self[id] = rounded(&histogram->metric, share->start + histogram->bins[function].self *
				   (share->given / share->whole)) - share->reached;
		share->reached += self[id];
	}
	g_free(shares);
}

/* A count goes by its own name, unless several metrics have one of that name. */
static char *name_of_column(const struct kprof_model *model, unsigned int column)
{
	const struct kprof_metric *metric = &model->histograms[column / 2].metric;

	if (column % 2 == 0)
		return g_strdup(metric->name);
	for (unsigned int i = 0; i < model->metric_count; i++)
		if (i != column / 2 && !strcmp(model->histograms[i].metric.count_name, metric->count_name))
			return g_strconcat(metric->name, "_", metric->count_name, NULL);
	return g_strdup(metric->count_name);
}

static uint64_t *add_column(struct builder *builder, enum kprof_unit unit)
{
	struct kprof_stacks *stacks = builder->stacks;

	stacks->columns[stacks->column_count] = (struct kprof_column){
		.name = name_of_column(builder->model, stacks->column_count),
		.unit = unit,
		.self = g_new0(uint64_t, stacks->size),
	};
	return stacks->columns[stacks->column_count++].self;
}

static void weigh(struct builder *builder, const struct kprof_histogram *histogram)
{
	uint64_t *weights = add_column(builder, histogram->metric.ns_per_unit > 0 ? KPROF_UNIT_NS :
				       histogram->metric.is_bytes ? KPROF_UNIT_BYTES : KPROF_UNIT_COUNT);
	uint64_t *counts = add_column(builder, KPROF_UNIT_COUNT);
	g_autofree double *measured = g_new0(double, builder->stacks->size);

	for (uint32_t id = 1; id < builder->tree->size; id++) {
		if (!builder->stack_of[id])
			continue;
		measured[builder->stack_of[id]] += builder->tree->nodes[id].bin.self;
		counts[builder->stack_of[id]] += builder->tree->nodes[id].bin.count;
	}
	share_out(builder->stacks, histogram, measured, weights);
}

static void drop_empty_leaves(struct kprof_stacks *stacks)
{
	/* First whether a stack stays, and then where it goes. */
	g_autofree uint32_t *place = g_new0(uint32_t, stacks->size);
	uint32_t kept = 1;

	for (uint32_t id = stacks->size; id-- > 1;)
		if (place[id] || kprof_stack_weighs(stacks, id))
			place[id] = place[stacks->list[id].parent] = 1;
	place[0] = 0;
	for (uint32_t id = 1; id < stacks->size; id++) {
		if (!place[id])
			continue;
		stacks->list[kept] = stacks->list[id];
		stacks->list[kept].parent = place[stacks->list[id].parent];
		for (unsigned int i = 0; i < stacks->column_count; i++) {
			stacks->columns[i].self[kept] = stacks->columns[i].self[id];
			stacks->columns[i].sum += stacks->columns[i].self[id];
		}
		place[id] = kept++;
	}
	stacks->size = kept;
}

struct kprof_stacks *kprof_stacks_new(const struct kprof_model *model)
{
	g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(struct member));
	g_autoptr(GHashTable) tasks = g_hash_table_new(g_str_hash, g_str_equal);
	struct kprof_stacks *stacks = g_new0(struct kprof_stacks, 1);
	struct builder builder = { stacks, model, NULL, pending, tasks, NULL };

	stacks->labels = kprof_labels_new(model);
	stacks->function_count = stacks->labels->len;
	stacks->size = 1;
	for (unsigned int i = 0; i < model->metric_count; i++) {
		struct kprof_calltree *tree kprof_auto(kprof_calltree) = kprof_model_calltree(model, i);

		builder.tree = tree;
		if (!i) {
			/* A kernel thread's root is two stacks: its name, and [kthread]. */
			stacks->list = g_new0(struct kprof_stack, 2 * (size_t)tree->size);
			builder.stack_of = g_new0(uint32_t, tree->size);
			grow(&builder);
		}
		weigh(&builder, &model->histograms[i]);
	}
	g_free(builder.stack_of);
	drop_empty_leaves(stacks);
	return stacks;
}

void kprof_stacks_free(struct kprof_stacks *stacks)
{
	for (unsigned int i = 0; i < stacks->column_count; i++) {
		g_free(stacks->columns[i].name);
		g_free(stacks->columns[i].self);
	}
	g_ptr_array_unref(stacks->labels);
	g_free(stacks->list);
	g_free(stacks);
}

bool kprof_stacks_find_column(const struct kprof_model *model, const char *name,
			      unsigned int *column, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (*column = 0; *column < 2 * model->metric_count; ++*column) {
		g_autofree char *known = name_of_column(model, *column);

		if (!name || !g_ascii_strcasecmp(name, known))
			return true;
		g_string_append_printf(names, "%s%s", *column ? ", " : "", known);
	}
	return kprof_fail(error, "the profile has no weight '%s'; it has: %s", name, names->str);
}

bool kprof_stack_weighs(const struct kprof_stacks *stacks, uint32_t id)
{
	for (unsigned int i = 0; i < stacks->column_count; i++)
		if (stacks->columns[i].self[id])
			return true;
	return false;
}

const char *kprof_unit_name(enum kprof_unit unit)
{
	return unit == KPROF_UNIT_NS ? "nanoseconds" : unit == KPROF_UNIT_BYTES ? "bytes" : "count";
}
