// SPDX-License-Identifier: GPL-2.0
/*
 * A branch is a bundle of strands, each of which is at some node of the call
 * tree. Only the branches that are shown get divided any further, so the
 * inverted tree, which is far larger than the profile, is never built.
 */
#include "branches.h"
#include "match.h"

struct strand {
	double weight;
	uint64_t count;
	uint32_t node;
};

struct bundle {
	struct kprof_branch branch;
	GArray *strands;
};

struct grower {
	const struct kprof_branch_options *options;
	const struct kprof_functions *functions;
	const struct kprof_calltree *tree;
	double whole;
	GArray *siblings;	/* struct bundle, being gathered */
	uint32_t *sibling_of;	/* by function: its index there, plus one */
	GArray *pending;	/* struct bundle, the next to be shown last */
};

static void gather(struct grower *grower, struct strand strand)
{
	uint32_t function = grower->tree->nodes[strand.node].function;
	struct bundle *bundle;

	if (!strand.weight && !strand.count)
		return;
	if (!grower->sibling_of[function]) {
		struct bundle added = {
			.branch.function = function,
			.strands = g_array_new(FALSE, FALSE, sizeof(strand)),
		};

		grower->sibling_of[function] = g_array_append_val(grower->siblings, added)->len;
	}
	bundle = &g_array_index(grower->siblings, struct bundle, grower->sibling_of[function] - 1);
	bundle->branch.total += strand.weight;
	bundle->branch.self += grower->tree->nodes[strand.node].bin.self;
	bundle->branch.count += strand.count;
	g_array_append_val(bundle->strands, strand);
}

static void gather_subtree(struct grower *grower, uint32_t id)
{
	const struct kprof_node *node = &grower->tree->nodes[id];

	gather(grower, (struct strand){ node->bin.total, node->total_count, id });
}

/* Returns the weight that ends at the strand's node. */
static double advance(struct grower *grower, struct strand strand)
{
	const struct kprof_node *nodes = grower->tree->nodes, *node = &nodes[strand.node];

	if (!grower->options->from_callee) {
		for (uint32_t id = node->first_child; id; id = nodes[id].next_sibling)
			gather_subtree(grower, id);
		return node->bin.self;
	}
	if (!node->parent)
		return strand.weight;
	strand.node = node->parent;
	gather(grower, strand);
	return 0;
}

static void gather_first(struct grower *grower)
{
	const struct kprof_calltree *tree = grower->tree;
	g_autofree bool *focused = g_new0(bool, tree->function_count);
	char **focus = grower->options->focus;

	if (!focus && !grower->options->from_callee) {
		advance(grower, (struct strand){});
		return;
	}
	for (uint32_t id = 0; focus && id < tree->function_count; id++)
		focused[id] = kprof_match_function(focus, kprof_function(grower->functions, id));
	for (uint32_t id = 1; id < tree->size; id++) {
		const struct kprof_node *node = &tree->nodes[id];

		if (!focus)
			gather(grower, (struct strand){ node->bin.self, node->bin.count, id });
		else if (focused[node->function] && node->outermost == id)
			gather_subtree(grower, id);
	}
}

static int lightest_first(const void *left, const void *right, void *functions)
{
	const struct kprof_branch *a = left, *b = right;

	if (a->total != b->total)
		return a->total < b->total ? -1 : 1;
	return strcmp(kprof_function(functions, b->function)->name,
		      kprof_function(functions, a->function)->name);
}

/* Moves the gathered siblings that are heavy enough to the pending ones. */
static void prune(struct grower *grower, uint32_t parent, uint32_t depth)
{
	struct kprof_branch rest = { .function = KPROF_PRUNED, .parent = parent, .depth = depth };
	const struct kprof_branch_options *options = grower->options;
	struct bundle *siblings = (struct bundle *)grower->siblings->data;
	unsigned int first = grower->pending->len;
	double sum = 0;

	for (unsigned int i = 0; i < grower->siblings->len; i++) {
		grower->sibling_of[siblings[i].branch.function] = 0;
		siblings[i].branch.total = MAX(siblings[i].branch.total, 0);
		siblings[i].branch.self = CLAMP(siblings[i].branch.self, 0, siblings[i].branch.total);
		sum += siblings[i].branch.total;
	}
	rest.whole = options->relative && depth ? sum : grower->whole;
	g_array_sort_with_data(grower->siblings, lightest_first, (void *)grower->functions);

	for (unsigned int i = 0; i < grower->siblings->len; i++) {
		struct kprof_branch *branch = &siblings[i].branch;

		/* The function that was asked for is shown however light it is. */
		if (100 * branch->total < options->min_percent * rest.whole &&
		    (depth || !options->focus)) {
			rest.total += branch->total;
			rest.self += branch->self;
			rest.count += branch->count;
			g_array_unref(siblings[i].strands);
			continue;
		}
		if (options->relative && rest.total > 0 && grower->pending->len == first)
			g_array_append_vals(grower->pending, &(struct bundle){ rest, NULL }, 1);
		branch->parent = parent;
		branch->depth = depth;
		branch->whole = rest.whole;
		g_array_append_val(grower->pending, siblings[i]);
	}
	if (grower->pending->len > first)
		g_array_index(grower->pending, struct bundle, first).branch.last = true;
	g_array_set_size(grower->siblings, 0);
}

static void grow(struct grower *grower, struct bundle *bundle, uint32_t index)
{
	struct kprof_branch *branch = &bundle->branch;
	g_autoptr(GArray) strands = bundle->strands;

	if (!strands || branch->depth + 1 >= grower->options->max_depth) {
		branch->ending = branch->total;
		return;
	}
	for (unsigned int i = 0; i < strands->len; i++)
		branch->ending += advance(grower, g_array_index(strands, struct strand, i));
	branch->ending = MAX(branch->ending, 0);
	prune(grower, index, branch->depth + 1);
}

GArray *kprof_branches_new(const struct kprof_model *model, unsigned int metric,
			   const struct kprof_branch_options *options)
{
	struct kprof_calltree *tree kprof_auto(kprof_calltree) = kprof_model_calltree(model, metric);
	g_autoptr(GArray) siblings = g_array_new(FALSE, FALSE, sizeof(struct bundle));
	g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(struct bundle));
	g_autofree uint32_t *sibling_of = g_new0(uint32_t, tree->function_count);
	GArray *branches = g_array_new(FALSE, FALSE, sizeof(struct kprof_branch));
	struct grower grower = {
		options, model->functions, tree, kprof_histogram_whole(&model->histograms[metric]),
		siblings, sibling_of, pending,
	};

	gather_first(&grower);
	prune(&grower, KPROF_NO_BRANCH, 0);
	while (pending->len) {
		struct bundle bundle = g_array_index(pending, struct bundle, pending->len - 1);

		g_array_set_size(pending, pending->len - 1);
		grow(&grower, &bundle, branches->len);
		g_array_append_val(branches, bundle.branch);
	}
	return branches;
}
