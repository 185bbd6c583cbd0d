// SPDX-License-Identifier: GPL-2.0
#include "export/export.h"
#include "input.h"
#include "model/match.h"
#include "report/diff.h"
#include "util/quantity.h"
#include "util/text.h"

static bool choose_metrics(struct kprof_report *old, struct kprof_report *new, const char *event,
			   GError **error)
{
	const struct kprof_metric *metric;

	if (!kprof_model_find_metric(old->model, event, &old->metric, error))
		return false;
	metric = &kprof_ranked(old)->metric;
	if (kprof_model_find_metric(new->model, metric->name, &new->metric, NULL))
		return true;
	/* The timer and the exact engine both measure time. */
	new->metric = 0;
	return (metric->ns_per_unit > 0 && kprof_ranked(new)->metric.ns_per_unit > 0) ||
	       kprof_fail(error, "cannot compare %s in the old profile with %s in the new; -e names an event that both have",
			  metric->name, kprof_ranked(new)->metric.name);
}

static bool run_diff(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_filters *filters kprof_auto(kprof_filters) =
		kprof_filters_new(invocation->options);
	struct kprof_report common = { .top = UINT64_MAX, .out = stdout }, reports[2];
	g_autofree char *event = NULL, *top = NULL, *threshold = NULL, *flame = NULL;
	struct kprof_input *old kprof_auto(kprof_input) = NULL;
	struct kprof_input *new kprof_auto(kprof_input) = NULL;
	g_auto(GStrv) functions = NULL;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		KPROF_JSON_OPTION(&json),
		{ "event", 'e', 0, G_OPTION_ARG_FILENAME, &event, "Compare this event (the first)", "EVENT" },
		{ "top", 0, 0, G_OPTION_ARG_FILENAME, &top, "Show only the first rows", "N" },
		{ "threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold,
		  "The least change to show, as a share of the larger profile (0)", "PERCENT" },
		{ "function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &functions,
		  "List only these functions", "[IMAGE:]GLOB,..." },
		{ "flame", 0, 0, G_OPTION_ARG_FILENAME, &flame,
		  "Draw a flame graph in this HTML file instead", "OUT" },
		G_OPTION_ENTRY_NULL
	};

	if (!kprof_parse(invocation, options, error) || !kprof_filters_resolve(filters, error) ||
	    !kprof_parse_quantity("--top", top, KPROF_QUANTITY_COUNT, 1, UINT32_MAX, &common.top,
				  error) ||
	    !kprof_parse_percent("--threshold", threshold, &common.min_percent, error) ||
	    !kprof_parse_list("--function", &functions, UINT_MAX, error))
		return false;
	if (invocation->argc != 2)
		return kprof_fail_usage(error, "diff compares two files, OLD and NEW");
	if (flame && (json || top || threshold || functions))
		return kprof_fail_usage(error, "--flame draws every path, and takes no --json, --top, --threshold or --function");
	old = kprof_input_read(invocation->argv[0], filters, false, error);
	new = old ? kprof_input_read(invocation->argv[1], filters, false, error) : NULL;
	if (!new || (!kprof_match_check(functions, old->model, NULL) &&
		     !kprof_match_check(functions, new->model, error)))
		return false;

	common.functions = functions;
	for (int side = 0; side < 2; side++) {
		reports[side] = common;
		kprof_input_attach(side ? new : old, &reports[side]);
	}
	if (!choose_metrics(&reports[0], &reports[1], event, error))
		return false;
	if (!flame)
		(json ? kprof_diff_print_json : kprof_diff_print)(reports);
	else if (!kprof_flame_write_diff(reports, flame, error))
		return false;
	else if (strcmp(flame, "-") != 0)
		kprof_tell("wrote %s", flame);
	return kprof_input_was_whole(old, error) && kprof_input_was_whole(new, error);
}

const struct kprof_command kprof_diff_command = {
	.name = "diff",
	.operands = "OLD NEW",
	.summary = "Show what got slower between two profiles",
	.examples = "  kprofctl diff before.data after.data --top 20\n"
		    "  kprofctl diff kprof.data.old kprof.data --threshold 1\n"
		    "  kprofctl diff before.data after.data --flame diff.html",
	.run = run_diff,
};
