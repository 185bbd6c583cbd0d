// SPDX-License-Identifier: GPL-2.0
#include "export/export.h"
#include "input.h"
#include "model/stacks.h"
#include "report/print.h"
#include "util/quantity.h"
#include "util/text.h"

static const struct kprof_exporter *const exporters[] = {
	&kprof_flame_exporter, &kprof_folded_exporter, &kprof_pprof_exporter,
	&kprof_callgrind_exporter, &kprof_gmon_exporter, &kprof_dhat_exporter, &kprof_trace_exporter,
};

static const struct kprof_exporter *find_exporter(const char *name, GError **error)
{
	const char *names[G_N_ELEMENTS(exporters) + 1] = { NULL };
	unsigned int index = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(exporters); i++)
		names[i] = exporters[i]->name;
	return kprof_parse_choice("--to", name, names, &index, error) ? exporters[index] : NULL;
}

static bool write_out(const struct kprof_exporter *exporter, const struct kprof_input *input,
		      const char *weight, const char *output, GError **error)
{
	struct kprof_report report = { .out = stderr };
	unsigned int column;

	if (!kprof_stacks_find_column(input->model, weight, &column, error))
		return false;
	kprof_input_attach(input, &report);
	report.metric = column / 2;
	if (!(exporter->write ? exporter->write(input->model, output, error) :
				exporter->write_column(&report, column, output, error)))
		return false;
	/* Most formats have no place to say what was lost. */
	kprof_view_print_header(&report);
	if (strcmp(output, "-") != 0)
		kprof_tell("wrote %s", output);
	return true;
}

static bool run_export(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_filters *filters kprof_auto(kprof_filters) =
		kprof_filters_new(invocation->options);
	struct kprof_input *input kprof_auto(kprof_input) = NULL;
	g_autofree char *path = NULL, *format = NULL, *output = NULL, *weight = NULL;
	const GOptionEntry options[] = {
		KPROF_INPUT_OPTION(&path),
		{ "to", 0, 0, G_OPTION_ARG_FILENAME, &format,
		  "flame, folded, pprof, callgrind, gmon, dhat or trace", "FORMAT" },
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
		  "Where to write: a file, - or, for gmon, a directory", "OUT" },
		{ "event", 'e', 0, G_OPTION_ARG_FILENAME, &weight,
		  "For flame and folded: an event, or a count such as calls (the first event)", "WEIGHT" },
		G_OPTION_ENTRY_NULL
	};
	const struct kprof_exporter *exporter;

	if (!kprof_parse(invocation, options, error) || !kprof_input_path(invocation, &path, error) ||
	    !kprof_filters_resolve(filters, error))
		return false;
	if (!format || !output)
		return kprof_fail_usage(error, "export needs --to FORMAT and -o OUT; see 'kprofctl export --help'");
	exporter = find_exporter(format, error);
	if (!exporter)
		return false;
	if (weight && !exporter->write_column)
		return kprof_fail_usage(error, "%s holds every event, and takes no -e", exporter->name);
	input = kprof_input_read(path, filters, exporter->needs_samples, error);
	return input && write_out(exporter, input, weight, output, error) &&
	       kprof_input_was_whole(input, error);
}

const struct kprof_command kprof_export_command = {
	.name = "export",
	.operands = "[FILE]",
	.summary = "Draw a flame graph, or convert a profile for another tool",
	.examples = "  kprofctl export --to flame -o kprof.html\n"
		    "  kprofctl export --to folded -e calls -o - | grep vfs_read\n"
		    "  kprofctl export --to pprof -o kprof.pb.gz && go tool pprof -top kprof.pb.gz",
	.run = run_export,
};
