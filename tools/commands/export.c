// SPDX-License-Identifier: GPL-2.0
#include "export/export.h"
#include "input.h"
#include "util/quantity.h"
#include "util/text.h"

static const struct kprof_exporter *const exporters[] = { &kprof_pprof_exporter, &kprof_gmon_exporter };

static const struct kprof_exporter *find_exporter(const char *name, GError **error)
{
	const char *names[G_N_ELEMENTS(exporters) + 1] = { NULL };
	unsigned int index = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(exporters); i++)
		names[i] = exporters[i]->name;
	return kprof_parse_choice("--to", name, names, &index, error) ? exporters[index] : NULL;
}

static bool run_export(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_filters *filters kprof_auto(kprof_filters) =
		kprof_filters_new(invocation->options);
	struct kprof_input *input kprof_auto(kprof_input) = NULL;
	g_autofree char *path = NULL, *format = NULL, *output = NULL;
	const GOptionEntry options[] = {
		KPROF_INPUT_OPTION(&path),
		{ "to", 0, 0, G_OPTION_ARG_FILENAME, &format, "pprof or gmon", "FORMAT" },
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
		  "Where to write; for gmon, a directory", "OUT" },
		G_OPTION_ENTRY_NULL
	};
	const struct kprof_exporter *exporter;

	if (!kprof_parse(invocation, options, error) || !kprof_input_path(invocation, &path, error) ||
	    !kprof_filters_resolve(filters, error))
		return false;
	if (!format || !output)
		return kprof_fail_usage(error, "export needs --to FORMAT and -o OUT; see 'kprofctl export --help'");
	exporter = find_exporter(format, error);
	input = exporter ? kprof_input_read(path, filters, false, error) : NULL;
	if (!input || !exporter->write(input->model, output, error))
		return false;
	kprof_tell("wrote %s", output);
	return kprof_input_was_whole(input, error);
}

const struct kprof_command kprof_export_command = {
	.name = "export",
	.operands = "[FILE]",
	.summary = "Convert a saved profile for another tool",
	.examples = "  kprofctl export --to gmon -o out\n"
		    "  gprof out/time/kernel.elf out/time/kernel.gmon",
	.run = run_export,
};
