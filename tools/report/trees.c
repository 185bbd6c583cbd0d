// SPDX-License-Identifier: GPL-2.0
/* The graph, fractal and chains views. */
#include "members.h"
#include "model/labels.h"
#include "util/json_stream.h"
#include "util/phrases.h"
#include "util/tokens.h"

/* Below this depth a tree is no longer indented, or a long recursion would cost its square. */
#define MAX_INDENT 200

enum { SHARE, TOTAL, SELF, TALLY, FIGURES };

/* What a JSON list is printed from. */
struct listing {
	struct kprof_members members;
	GArray *branches;
	GPtrArray *ends;	/* only of chains */
	bool has_self;
};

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

static const struct kprof_function *function_of(const struct kprof_functions *functions,
						const struct kprof_branch *branch)
{
	static const struct kprof_function pruned = { .name = "[...]", .image = "" };

	return branch->function == KPROF_PRUNED ? &pruned :
		kprof_function(functions, branch->function);
}

/* @labels keeps them, by function. */
static const char *label_of(const struct kprof_report *report, GHashTable *labels,
			    const struct kprof_branch *branch)
{
	char *label = g_hash_table_lookup(labels, GUINT_TO_POINTER(branch->function));

	if (!label) {
		label = kprof_function_label(function_of(report->model->functions, branch));
		g_hash_table_insert(labels, GUINT_TO_POINTER(branch->function), label);
	}
	return label;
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
static void draw(GString *line, GString *bars, const struct kprof_branch *branch)
{
	if (!branch->depth)
		return;
	g_string_truncate(bars, 2 * MIN(branch->depth - 1, MAX_INDENT));
	g_string_append(g_string_append(line, bars->str), branch->last ? "`-" : "|-");
	g_string_append(bars, branch->last ? "  " : "| ");
}

/* The figures of all rows, each ending in a zero: a kprof_grid takes 500 bytes a row. */
struct cells {
	GString *text;
	size_t widths[FIGURES];	/* 0 for a column that is left out */
};

/* Takes @cell. */
static void add_cell(struct cells *cells, unsigned int column, char *cell)
{
	cells->widths[column] = MAX(cells->widths[column], (size_t)g_utf8_strlen(cell, -1));
	g_string_append_c(g_string_append(cells->text, cell), '\0');
	g_free(cell);
}

static struct cells cells_of(const struct kprof_report *report, const GArray *branches)
{
	const struct kprof_metric *metric = &kprof_ranked(report)->metric;
	struct cells cells = { .text = g_string_new(NULL) };
	bool has_self = !report->branches.from_callee;

	add_cell(&cells, SHARE, g_strdup("SHARE"));
	add_cell(&cells, TOTAL, g_strdup("TOTAL"));
	if (has_self)
		add_cell(&cells, SELF, g_strdup("SELF"));
	add_cell(&cells, TALLY, g_ascii_strup(metric->count_name, -1));
	for (unsigned int i = 0; i < branches->len; i++) {
		const struct kprof_branch *branch = branch_at(branches, i);

		add_cell(&cells, SHARE, kprof_text_percent(branch->total, branch->whole));
		add_cell(&cells, TOTAL, kprof_view_weight(metric, branch->total));
		if (has_self)
			add_cell(&cells, SELF, kprof_view_weight(metric, branch->self));
		add_cell(&cells, TALLY, kprof_text_count(branch->count));
	}
	return cells;
}

/* Returns the next row's cells. */
static const char *begin_row(GString *line, const struct cells *cells, const char *cell)
{
	g_string_truncate(line, 0);
	for (unsigned int column = 0; column < FIGURES; column++) {
		if (!cells->widths[column])
			continue;
		kprof_pad(line, line->len + cells->widths[column] - g_utf8_strlen(cell, -1));
		g_string_append(g_string_append(line, cell), "  ");
		cell += strlen(cell) + 1;
	}
	return cell;
}

static void print_tree(const struct kprof_report *report)
{
	g_autoptr(GHashTable) labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GString) bars = g_string_new(NULL), line = g_string_new(NULL);
	g_autoptr(GArray) branches = grow_tree(report);
	struct cells cells = cells_of(report, branches);
	const char *row = begin_row(line, &cells, cells.text->str);

	print_legend(report, report->branches.relative ? "branch, as a share of its level" :
							 "branch", !branches->len);
	if (branches->len)
		fprintf(report->out, "%sFUNCTION\n", line->str);
	for (unsigned int i = 0; i < branches->len; i++) {
		const char *label = label_of(report, labels, branch_at(branches, i));

		row = begin_row(line, &cells, row);
		draw(line, bars, branch_at(branches, i));
		g_string_append_c(g_string_append(line, label), '\n');
		fputs(line->str, report->out);
	}
	g_string_free(cells.text, TRUE);
}

static void free_listing(void *data)
{
	struct listing *listing = data;

	kprof_members_clear(&listing->members);
	g_clear_pointer(&listing->ends, g_ptr_array_unref);
	g_array_unref(listing->branches);
	g_free(listing);
}

/* Takes @branches. */
static struct listing *listing_of(const struct kprof_report *report, GArray *branches)
{
	struct listing listing = { kprof_members_of(report), branches, NULL, !report->branches.from_callee };

	return g_memdup2(&listing, sizeof(listing));
}

static void append_branch(GString *text, size_t index, void *data)
{
	const struct listing *listing = data;
	const struct kprof_members *members = &listing->members;
	const struct kprof_branch *branch = branch_at(listing->branches, index);

	kprof_members_text(members, text, "{ \"name\": ", function_of(members->functions, branch)->name);
	kprof_members_text(members, text, ", \"image\": ", function_of(members->functions, branch)->image);
	kprof_append_number(text, ", \"depth\": ", branch->depth);
	if (branch->depth)
		kprof_append_number(text, ", \"parent\": ", branch->parent);
	kprof_members_percent(text, ", \"percent\": ", branch->total, branch->whole);
	kprof_members_weight(members, text, "total", branch->total);
	if (listing->has_self)
		kprof_members_weight(members, text, "self", branch->self);
	kprof_members_text(members, text, ", ", members->metric.count_name);
	kprof_append_number(text, ": ", branch->count);
	g_string_append(text, " }");
}

/* A list, since JSON parsers refuse nesting as deep as the kernel's. */
static void add_tree_json(const struct kprof_report *report, struct json_object *root)
{
	struct listing *listing = listing_of(report, grow_tree(report));

	kprof_json_add_stream(root, "branches", &(struct kprof_json_stream){
		report->out, listing->branches->len, append_branch, listing, free_listing
	});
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

static void print_chains(const struct kprof_report *report)
{
	g_autoptr(GArray) branches = kprof_branches_new(report->model, report->metric,
							&report->branches);
	g_autoptr(GHashTable) labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GPtrArray) ends = chain_ends(report, branches);

	print_legend(report, "chain", !ends->len);
	for (unsigned int i = 0; i < ends->len; i++) {
		const struct kprof_branch *end = ends->pdata[i];
		g_autofree const struct kprof_branch **chain = chain_to(branches, end);
		g_autoptr(GPtrArray) phrases = kprof_phrases_new();

		fprintf(report->out, "\n%s  %s\n", PERCENT(end->ending, end->whole),
			PHRASE(kprof_view_weight(&kprof_ranked(report)->metric, end->ending)));
		for (uint32_t depth = 0; depth <= end->depth; depth++)
			fprintf(report->out, "    %s\n", label_of(report, labels, chain[depth]));
	}
}

static void append_chain(GString *text, size_t index, void *data)
{
	const struct listing *listing = data;
	const struct kprof_members *members = &listing->members;
	const struct kprof_branch *end = listing->ends->pdata[index];
	g_autofree const struct kprof_branch **chain = chain_to(listing->branches, end);

	kprof_members_percent(text, "{ \"percent\": ", end->ending, end->whole);
	kprof_members_weight(members, text, "self", end->ending);
	for (uint32_t depth = 0; depth <= end->depth; depth++)
		kprof_members_text(members, text, depth ? ", " : ", \"stack\": [ ",
				   function_of(members->functions, chain[depth])->name);
	g_string_append(text, " ] }");
}

static void add_chains_json(const struct kprof_report *report, struct json_object *root)
{
	struct listing *listing = listing_of(report, kprof_branches_new(report->model, report->metric,
									&report->branches));

	listing->ends = chain_ends(report, listing->branches);
	kprof_json_add_stream(root, "chains", &(struct kprof_json_stream){
		report->out, listing->ends->len, append_chain, listing, free_listing
	});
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
