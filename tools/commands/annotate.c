// SPDX-License-Identifier: GPL-2.0
#include "debug/images.h"
#include "input.h"
#include "model/match.h"
#include "model/spots.h"
#include "report/annotation.h"
#include "report/print.h"
#include "report/rows.h"
#include "util/quantity.h"

static bool prepare(struct kprof_report *report, const char *event, GError **error)
{
	const struct kprof_model *model = report->model;
	g_autoptr(GArray) rows = NULL;

	/* The exact engine's own time has no PCs, so an event beside it comes first. */
	if (!event && !kprof_spots_are_call_sites(model))
		event = model->profile->event_names[0];
	if (!kprof_model_find_metric(model, event, &report->metric, error) ||
	    !kprof_match_check(report->functions, model, error))
		return false;
	if (kprof_ranked(report)->metric.event == KPROF_EXACT_TIME && !kprof_spots_are_call_sites(model))
		return kprof_fail(error, "time is measured by function, not by address; annotate %s",
				  model->profile->event_names[0]);
	rows = kprof_function_rows(report);
	return rows->len ||
	       kprof_fail(error, "'%s' ran only in what is left out: see --idle and the filters",
			  report->functions[0]);
}

static bool run_annotate(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_filters *filters kprof_auto(kprof_filters) =
		kprof_filters_new(invocation->options);
	struct kprof_search search __attribute__((cleanup(kprof_search_clear))) = {};
	struct kprof_report report = { .top = UINT64_MAX, .out = stdout };
	struct kprof_input *input kprof_auto(kprof_input) = NULL;
	struct kprof_images *files kprof_auto(kprof_images) = NULL;
	g_autofree char *path = NULL, *event = NULL, *source = NULL;
	g_auto(GStrv) functions = NULL;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		KPROF_INPUT_OPTION(&path),
		KPROF_JSON_OPTION(&json),
		{ "event", 'e', 0, G_OPTION_ARG_FILENAME, &event, "Show this event (the first)", "EVENT" },
		KPROF_VMLINUX_OPTION(search),
		KPROF_DEBUG_DIR_OPTION(search),
		{ "source", 0, 0, G_OPTION_ARG_FILENAME, &source,
		  "The source tree, if it is not where it was built", "DIR" },
		G_OPTION_ENTRY_NULL
	};

	if (!kprof_parse(invocation, options, error) || !kprof_filters_resolve(filters, error))
		return false;
	if (!invocation->argc)
		return kprof_fail_usage(error, "annotate needs a function; 'kprofctl report' lists them");
	if (source && !g_file_test(source, G_FILE_TEST_IS_DIR))
		return kprof_fail(error, "--source '%s' is not a directory", source);
	functions = g_strdupv(invocation->argv);
	if (!kprof_parse_list("FUNCTION", &functions, UINT_MAX, error))
		return false;
	input = kprof_input_read(path, filters, false, error);
	files = input ? kprof_images_new(input->profile, &search, error) : NULL;
	if (!files)
		return false;

	kprof_input_attach(input, &report);
	report.functions = functions;
	report.files = files;
	report.source = source;
	if (!prepare(&report, event, error))
		return false;
	(json ? kprof_view_print_json : kprof_view_print)(&kprof_annotation_view, &report);
	return kprof_input_was_whole(input, error);
}

const struct kprof_command kprof_annotate_command = {
	.name = "annotate",
	.operands = "[IMAGE:]FUNCTION...",
	.summary = "Show a function's samples by source line and instruction",
	.examples = "  kprofctl annotate tcp_ack\n"
		    "  kprofctl annotate tcp_ack --vmlinux ~/linux/vmlinux\n"
		    "  kprofctl annotate ext4:ext4_readdir --debug-dir ~/linux",
	.run = run_annotate,
};
