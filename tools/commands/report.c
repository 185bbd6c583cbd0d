// SPDX-License-Identifier: GPL-2.0
#include "debug/images.h"
#include "input.h"
#include "model/match.h"
#include "report/alloc.h"
#include "report/columns.h"
#include "report/gprof.h"
#include "report/print.h"
#include "util/quantity.h"

#define DEFAULT_BRANCH_PERCENT 0.5

static const struct kprof_view *const views[] = {
	&kprof_flat_view, &kprof_images_view, &kprof_graph_view, &kprof_fractal_view,
	&kprof_chains_view, &kprof_gprof_view, &kprof_latency_view, &kprof_samples_view,
	&kprof_alloc_view,
};

static const char *const sort_keys[] = { "self", "total", "calls", "name", "image", "address", NULL };
static const char *const orders[] = { "caller", "callee", NULL };

/* The options as they were typed. */
struct request {
	char *input, *view, *event, *top, *group_by;
	char *sort, *threshold, *format, *order, *depth, *units, *sort_by;
	char **functions, **excluded, **focus;
	gboolean json, reverse;
	struct kprof_search search;
};

static const struct kprof_view *find_view(const char *name, GError **error)
{
	const char *names[G_N_ELEMENTS(views) + 1] = { NULL };
	unsigned int index = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
		names[i] = views[i]->name;
	return kprof_parse_choice("--view", name, names, &index, error) ? views[index] : NULL;
}

static bool is_given(const GOptionEntry *option)
{
	return option->arg == G_OPTION_ARG_NONE ? *(gboolean *)option->arg_data :
						  *(void **)option->arg_data != NULL;
}

static bool takes(const struct kprof_view *view, const char *option)
{
	g_auto(GStrv) options = g_strsplit(view->options, " ", -1);

	return g_strv_contains((const char **)options, option);
}

static const struct kprof_view *parse(struct kprof_invocation *invocation, struct request *request,
				      GError **error)
{
	const GOptionEntry common[] = {
		KPROF_INPUT_OPTION(&request->input),
		{ "view", 0, 0, G_OPTION_ARG_FILENAME, &request->view,
		  "flat (the default), images, graph, fractal, chains, gprof, latency, samples or alloc", "VIEW" },
		KPROF_JSON_OPTION(&request->json),
		{ "event", 'e', 0, G_OPTION_ARG_FILENAME, &request->event,
		  "Rank by this event, or figure of allocations (the first)", "EVENT" },
		{ "top", 0, 0, G_OPTION_ARG_FILENAME, &request->top, "Show only the first rows", "N" },
		{ "group-by", 0, 0, G_OPTION_ARG_FILENAME, &request->group_by,
		  "One report for each image, task, cpu or context", "KEY" },
		KPROF_VMLINUX_OPTION(request->search),
		KPROF_DEBUG_DIR_OPTION(request->search),
		G_OPTION_ENTRY_NULL
	}, of_some_views[] = {
		{ "function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->functions,
		  "List only these functions", "[IMAGE:]GLOB,..." },
		{ "exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->excluded,
		  "Do not list these functions", "[IMAGE:]GLOB,..." },
		{ "sort", 0, 0, G_OPTION_ARG_FILENAME, &request->sort,
		  "self (the default), total, calls, name, image or address", "KEY" },
		{ "reverse", 0, 0, G_OPTION_ARG_NONE, &request->reverse, "Reverse the order", NULL },
		{ "threshold", 0, 0, G_OPTION_ARG_FILENAME, &request->threshold,
		  "The least share to show (0; in trees 0.5)", "PERCENT" },
		{ "format", 0, 0, G_OPTION_ARG_FILENAME, &request->format,
		  "Columns, from v s S p P q Q n l L i I d h", "LETTERS" },
		{ "order", 0, 0, G_OPTION_ARG_FILENAME, &request->order,
		  "Trees: begin at the outermost caller (the default) or the callee", "caller|callee" },
		{ "depth", 0, 0, G_OPTION_ARG_FILENAME, &request->depth,
		  "Trees: the most levels; alloc: the frames to group by", "N" },
		{ "focus", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->focus,
		  "Trees: begin at this function", "[IMAGE:]GLOB" },
		{ "units", 0, 0, G_OPTION_ARG_FILENAME, &request->units,
		  "gprof: time per call in s, ms, us, ns or ps", "UNIT" },
		{ "sort-by", 0, 0, G_OPTION_ARG_FILENAME, &request->sort_by,
		  "alloc: max-bytes-live (the default), tot-bytes-allocd, max-blocks-live, tot-blocks-allocd or end-bytes-live", "KEY" },
		G_OPTION_ENTRY_NULL
	};
	const struct kprof_view *view;

	g_option_context_add_main_entries(invocation->options, common, NULL);
	if (!kprof_parse(invocation, of_some_views, error) ||
	    !kprof_input_path(invocation, &request->input, error))
		return NULL;
	if (!request->view && request->sort_by)
		request->view = g_strdup(kprof_alloc_view.name);
	if (!request->view && (request->focus || request->order || request->depth))
		request->view = g_strdup(kprof_graph_view.name);
	view = find_view(request->view, error);
	for (const GOptionEntry *option = of_some_views; view && option->long_name; option++) {
		if (is_given(option) && !takes(view, option->long_name)) {
			(void)kprof_fail_usage(error, "--view %s does not take --%s", view->name,
					       option->long_name);
			return NULL;
		}
	}
	return view;
}

static bool resolve(struct request *request, const struct kprof_view *view,
		    struct kprof_report *report, GError **error)
{
	unsigned int sort = 0, order = 0, unit = 0, facet = 0;
	struct kprof_branch_options *branches = &report->branches;

	branches->max_depth = UINT64_MAX;
	if (!kprof_parse_quantity("--top", request->top, KPROF_QUANTITY_COUNT, 1, UINT32_MAX,
				  &report->top, error) ||
	    !kprof_parse_quantity("--depth", request->depth, KPROF_QUANTITY_COUNT, 1, UINT32_MAX,
				  &branches->max_depth, error) ||
	    !kprof_parse_percent("--threshold", request->threshold, &report->min_percent, error) ||
	    !kprof_parse_choice("--sort", request->sort, sort_keys, &sort, error) ||
	    !kprof_parse_choice("--sort-by", request->sort_by, kprof_site_orders,
				&report->site_order, error) ||
	    !kprof_parse_choice("--order", request->order, orders, &order, error) ||
	    !kprof_parse_choice("--units", request->units, kprof_gprof_units, &unit, error) ||
	    !kprof_parse_choice("--group-by", request->group_by, kprof_facet_names, &facet, error) ||
	    !kprof_parse_list("--function", &request->functions, UINT_MAX, error) ||
	    !kprof_parse_list("--exclude", &request->excluded, UINT_MAX, error) ||
	    !kprof_parse_list("--focus", &request->focus, UINT_MAX, error))
		return false;
	if (request->format &&
	    !kprof_columns_check(request->format, view == &kprof_images_view, error)) {
		fputs(kprof_columns_help, stderr);
		return false;
	}

	report->sort = sort;
	report->reverse = request->reverse;
	report->functions = request->functions;
	report->excluded = request->excluded;
	report->letters = request->format;
	report->unit = request->units ? kprof_gprof_units[unit] : NULL;
	report->group_by = facet;
	branches->from_callee = order;
	branches->relative = view == &kprof_fractal_view;
	branches->min_percent = request->threshold ? report->min_percent : DEFAULT_BRANCH_PERCENT;
	branches->focus = request->focus;
	return true;
}

static void clear_request(struct request *request)
{
	void *texts[] = {
		request->input, request->view, request->event, request->top, request->group_by,
		request->sort, request->threshold, request->format, request->order, request->depth,
		request->units, request->sort_by,
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		g_free(texts[i]);
	g_strfreev(request->functions);
	g_strfreev(request->excluded);
	g_strfreev(request->focus);
	kprof_search_clear(&request->search);
}

static bool run_report(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_filters *filters kprof_auto(kprof_filters) =
		kprof_filters_new(invocation->options);
	struct request request __attribute__((cleanup(clear_request))) = {};
	struct kprof_report report = { .top = UINT64_MAX, .out = stdout };
	const struct kprof_view *view = parse(invocation, &request, error);
	struct kprof_input *input kprof_auto(kprof_input) = NULL;
	struct kprof_images *files kprof_auto(kprof_images) = NULL;
	g_autoptr(GPtrArray) parts = NULL;

	if (!view || !resolve(&request, view, &report, error) ||
	    !kprof_filters_resolve(filters, error))
		return false;
	input = kprof_input_read(request.input, filters, view->needs_samples, error);
	if (!input || (view->check && !view->check(input->profile, error)) ||
	    (request.group_by && !kprof_facet_check(input->profile, report.group_by, error)) ||
	    !kprof_model_find_metric(input->model, request.event, &report.metric, error) ||
	    !kprof_match_check(request.functions, input->model, error) ||
	    !kprof_match_check(request.focus, input->model, error))
		return false;
	files = kprof_images_new(input->profile, &request.search, error);
	if (!files)
		return false;
	if (request.group_by) {
		parts = kprof_profile_split(input->model->profile, report.group_by, error);
		if (!parts)
			return false;
	}

	kprof_input_attach(input, &report);
	report.files = files;
	report.parts = parts;
	(request.json ? kprof_view_print_json : kprof_view_print)(view, &report);
	return kprof_input_was_whole(input, error);
}

const struct kprof_command kprof_report_command = {
	.name = "report",
	.operands = "[FILE]",
	.summary = "Print a saved profile; needs neither root nor the module",
	.examples = "  kprofctl report --top 30\n"
		    "  kprofctl report --view graph --focus vfs_write --depth 3\n"
		    "  kprofctl report --view graph --order callee      who calls the hottest\n"
		    "  kprofctl report --group-by task --top 5\n"
		    "  kprofctl report --view alloc --sort-by end-bytes-live    leaks\n"
		    "  kprofctl report --format hvspnd --function tcp_ack\n"
		    "  kprofctl report -i before.data --json | jq '.functions[0]'",
	.run = run_report,
};
