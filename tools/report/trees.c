// SPDX-License-Identifier: GPL-2.0
/* The graph, fractal and chains views. */
#include "model/labels.h"
#include "util/grid.h"
#include "util/json_build.h"
#include "util/phrases.h"
#include "view.h"

/* Below this depth a tree is no longer indented, or a long recursion would cost its square. */
#define MAX_INDENT 200

static const struct kprof_branch *branch_at(const GArray *branches, uint32_t index)
{
	return &g_array_index(branches, struct kprof_branch, index);
}

/* Without the outermost branches that are past the report's limit. */
static GArray *grow_tree(const struct kprof_report *report)
{
	GArray *branches = kprof_branches_new(report->model, report->metric, &report->branches);
	uint64_t trunks = 0;

	for (unsigned int i = 0; i < branches->len; i++)
		if (!branch_at(branches, i)->depth && ++trunks > report->top)
			g_array_set_size(branches, i);
	return branches;
}

static const struct kprof_function *function_of(const struct kprof_report *report,
						const struct kprof_branch *branch)
{
	static const struct kprof_function pruned = { .name = "[...]", .image = "" };

	return branch->function == KPROF_PRUNED ? &pruned :
		kprof_function(report->model->functions, branch->function);
}

static char *label_of(const struct kprof_report *report, const struct kprof_branch *branch)
{
	return kprof_function_label(function_of(report, branch));
}

static bool counts_calls(const struct kprof_report *report)
{
	return kprof_ranked(report)->metric.event == KPROF_EXACT_TIME;
}

static void print_legend(const struct kprof_report *report, const char *what, bool empty)
{
	fprintf(report->out, "# %s by %s, %s; those under %g%% are left out\n",
		kprof_ranked(report)->metric.name, what,
		report->branches.from_callee ? "each function before its callers" :
					       "each function before its callees",
		report->branches.min_percent);
	if (empty)
		fputs("# there are none\n", report->out);
}

/* @bars has two columns for each ancestor, and is kept from one branch to the next. */
static char *draw(GString *bars, const struct kprof_branch *branch, const char *label)
{
	char *line;

	if (!branch->depth)
		return g_strdup(label);
	g_string_truncate(bars, 2 * MIN(branch->depth - 1, MAX_INDENT));
	line = g_strconcat(bars->str, branch->last ? "`-" : "|-", label, NULL);
	g_string_append(bars, branch->last ? "  " : "| ");
	return line;
}

static void print_tree(const struct kprof_report *report)
{
	const struct kprof_metric *metric = &kprof_ranked(report)->metric;
	g_autoptr(GArray) branches = grow_tree(report);
	g_autoptr(GString) bars = g_string_new(NULL);
	bool has_self = !report->branches.from_callee;
	struct kprof_grid *grid = kprof_grid_new();

	print_legend(report, report->branches.relative ? "branch, as a share of its level" :
							 "branch", !branches->len);
	kprof_grid_columns(grid, KPROF_RIGHT, "SHARE", "TOTAL", has_self ? "SELF" : NULL, NULL);
	kprof_grid_column(grid, counts_calls(report) ? "CALLS" : "SAMPLES", KPROF_RIGHT);
	kprof_grid_column(grid, "FUNCTION", KPROF_LEFT);
	for (unsigned int i = 0; i < branches->len; i++) {
		const struct kprof_branch *branch = branch_at(branches, i);
		g_autofree char *label = label_of(report, branch);

		kprof_grid_cell(grid, kprof_text_percent(branch->total, branch->whole));
		kprof_grid_cell(grid, kprof_view_weight(metric, branch->total));
		if (has_self)
			kprof_grid_cell(grid, kprof_view_weight(metric, branch->self));
		kprof_grid_cell(grid, kprof_text_count(branch->count));
		kprof_grid_cell(grid, draw(bars, branch, label));
	}
	kprof_grid_finish(grid, report->out);
}

/* A list, since JSON parsers refuse nesting as deep as the kernel's. */
static void add_tree_json(const struct kprof_report *report, struct json_object *root)
{
	const struct kprof_metric *metric = &kprof_ranked(report)->metric;
	struct json_object *list = kprof_json_array(root, "branches");
	g_autoptr(GArray) branches = grow_tree(report);

	for (unsigned int i = 0; i < branches->len; i++) {
		const struct kprof_branch *branch = branch_at(branches, i);
		struct json_object *object = kprof_json_object(list, NULL);

		kprof_json_text(object, "name", function_of(report, branch)->name);
		kprof_json_text(object, "image", function_of(report, branch)->image);
		kprof_json_count(object, "depth", branch->depth);
		if (branch->depth)
			kprof_json_count(object, "parent", branch->parent);
		kprof_json_real(object, "percent", kprof_percent(branch->total, branch->whole));
		kprof_view_add_weight(object, "total", metric, branch->total);
		if (!report->branches.from_callee)
			kprof_view_add_weight(object, "self", metric, branch->self);
		kprof_json_count(object, counts_calls(report) ? "calls" : "samples", branch->count);
	}
}

static int heaviest_end_first(const void *left, const void *right)
{
	const struct kprof_branch *a = *(void *const *)left, *b = *(void *const *)right;

	return (a->ending < b->ending) - (a->ending > b->ending);
}

/* The branches at which a chain that is heavy enough ends. */
static GPtrArray *chain_ends(const struct kprof_report *report, const GArray *branches)
{
	GPtrArray *ends = g_ptr_array_new();

	for (unsigned int i = 0; i < branches->len; i++) {
		const struct kprof_branch *branch = branch_at(branches, i);

		if (branch->ending > 0 && (report->branches.focus && !branch->depth ? 100 :
		    kprof_percent(branch->ending, branch->whole)) >= report->branches.min_percent)
			g_ptr_array_add(ends, (void *)branch);
	}
	g_ptr_array_sort(ends, heaviest_end_first);
	g_ptr_array_set_size(ends, (int)MIN(ends->len, report->top));
	return ends;
}

/* The caller frees the array, which has one branch for each depth up to that of @end. */
static const struct kprof_branch **chain_to(const GArray *branches, const struct kprof_branch *end)
{
	const struct kprof_branch **chain = g_new(const struct kprof_branch *, end->depth + 1);

	for (; end->depth; end = branch_at(branches, end->parent))
		chain[end->depth] = end;
	chain[0] = end;
	return chain;
}

/* As text if @list is NULL. */
static void show_chains(const struct kprof_report *report, struct json_object *list)
{
	g_autoptr(GArray) branches = kprof_branches_new(report->model, report->metric,
							&report->branches);
	const struct kprof_metric *metric = &kprof_ranked(report)->metric;
	g_autoptr(GPtrArray) ends = chain_ends(report, branches);

	if (!list)
		print_legend(report, "chain", !ends->len);
	for (unsigned int i = 0; i < ends->len; i++) {
		const struct kprof_branch *end = ends->pdata[i];
		g_autofree const struct kprof_branch **chain = chain_to(branches, end);
		g_autoptr(GPtrArray) phrases = kprof_phrases_new();
		struct json_object *object, *frames;

		if (!list) {
			fprintf(report->out, "\n%s  %s\n", PERCENT(end->ending, end->whole),
				PHRASE(kprof_view_weight(metric, end->ending)));
			for (uint32_t depth = 0; depth <= end->depth; depth++)
				fprintf(report->out, "    %s\n", PHRASE(label_of(report, chain[depth])));
			continue;
		}
		object = kprof_json_object(list, NULL);
		kprof_json_real(object, "percent", kprof_percent(end->ending, end->whole));
		kprof_view_add_weight(object, "self", metric, end->ending);
		frames = kprof_json_array(object, "stack");
		for (uint32_t depth = 0; depth <= end->depth; depth++)
			kprof_json_text(frames, NULL, function_of(report, chain[depth])->name);
	}
}

static void print_chains(const struct kprof_report *report)
{
	show_chains(report, NULL);
}

static void add_chains_json(const struct kprof_report *report, struct json_object *root)
{
	show_chains(report, kprof_json_array(root, "chains"));
}

#define OPTIONS "order threshold depth focus"

const struct kprof_view kprof_graph_view = {
	.name = "graph",
	.options = OPTIONS,
	.print = print_tree,
	.add_json = add_tree_json,
};

const struct kprof_view kprof_fractal_view = {
	.name = "fractal",
	.options = OPTIONS,
	.print = print_tree,
	.add_json = add_tree_json,
};

const struct kprof_view kprof_chains_view = {
	.name = "chains",
	.options = OPTIONS,
	.print = print_chains,
	.add_json = add_chains_json,
};
