// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "file/reader.h"
#include "report/view.h"
#include "util/quantity.h"

static bool run_report(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = NULL;
	struct kprof_model *model kprof_auto(kprof_model) = NULL;
	struct kprof_report report = { .top = UINT64_MAX, .out = stdout };
	g_autofree char *input = NULL, *view_name = NULL, *top = NULL;
	gboolean json = FALSE, idle = FALSE;
	const GOptionEntry options[] = {
		{ "input", 'i', 0, G_OPTION_ARG_FILENAME, &input,
		  "The profile to read (" KPROF_DEFAULT_FILE ")", "FILE" },
		{ "view", 0, 0, G_OPTION_ARG_FILENAME, &view_name,
		  "flat (the default) or samples", "VIEW" },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL },
		{ "top", 0, 0, G_OPTION_ARG_FILENAME, &top, "Show only the first rows", "N" },
		{ "idle", 0, 0, G_OPTION_ARG_NONE, &idle, "Count the idle task as kernel time", NULL },
		G_OPTION_ENTRY_NULL
	};
	const struct kprof_view *view;
	const char *path;

	if (!kprof_parse(invocation, options, error) ||
	    !kprof_parse_quantity("--top", top, KPROF_QUANTITY_COUNT, 1, UINT32_MAX, &report.top,
				  error))
		return false;
	if (invocation->argc + !!input > 1)
		return kprof_fail_usage(error, "report reads one file");
	path = input ? input : invocation->argc ? invocation->argv[0] : KPROF_DEFAULT_FILE;
	view = kprof_view_find(view_name ? view_name : "flat", error);
	profile = view ? kprof_profile_read(path, view->needs_samples, error) : NULL;
	if (!profile)
		return false;
	if (view->needs_samples && !profile->capture.event_count && !*error)
		return kprof_fail(error, "%s has no samples: the exact engine takes them only with -e",
				  path);

	model = kprof_model_new(profile, idle);
	report.model = model;
	(json ? kprof_view_print_json : kprof_view_print)(view, &report);
	/* What could be read of a damaged file has been shown, but is no success. */
	return !*error;
}

const struct kprof_command kprof_report_command = {
	.name = "report",
	.operands = "[FILE]",
	.summary = "Print a saved profile; needs neither root nor the module",
	.examples = "  kprofctl report --top 30\n"
		    "  kprofctl report -i before.data --json | jq '.functions[0]'\n"
		    "  kprofctl report --view samples | less",
	.run = run_report,
};
