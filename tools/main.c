// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <locale.h>
#include <stdio.h>

#include "commands/command.h"
#include "util/text.h"

static const struct kprof_command *const commands[] = {
	&kprof_start_command,
	&kprof_status_command,
	&kprof_stop_command,
	&kprof_reset_command,
	&kprof_dump_command,
	&kprof_record_command,
	&kprof_top_command,
	&kprof_stat_command,
	&kprof_list_command,
	&kprof_report_command,
	&kprof_annotate_command,
	&kprof_export_command,
	&kprof_diff_command,
	&kprof_merge_command,
};

static void print_usage(FILE *out)
{
	fputs("Usage: kprofctl COMMAND [OPTION...]\n\nProfile the Linux kernel with kprof.ko.\n\n",
	      out);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
	fputs("\nExample:\n"
	      "  insmod kprof.ko\n"
	      "  kprofctl start --hz 10000000\n"
	      "  (run the workload)\n"
	      "  kprofctl stop\n"
	      "  kprofctl dump\n"
	      "\n'kprofctl COMMAND --help' shows its options and more examples.\n", out);
}

static bool run(struct kprof_invocation *invocation, GError **error)
{
	const struct kprof_command *command = invocation->command;
	g_autoptr(GOptionContext) options = g_option_context_new(command->operands);
	g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
	g_autofree char *name = g_strconcat("kprofctl ", command->name, NULL);

	g_set_prgname(name);
	g_option_context_set_summary(options, command->summary);
	g_option_context_set_description(options, examples);
	invocation->options = options;
	if (!command->run(invocation, error))
		return false;
	return (!fflush(stdout) && !ferror(stdout)) ||
	       kprof_fail(error, "cannot write to standard output: %s", g_strerror(errno));
}

int main(int argc, char **argv)
{
	struct kprof_invocation invocation = { .argc = argc - 1, .argv = argv + 1 };
	char **help_for_command = (char *[]){ argc > 2 ? argv[2] : NULL, "--help", NULL };
	g_autoptr(GError) error = NULL;

	/* Names are UTF-8 by the time they are printed, whatever the user's locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	if (argc < 2) {
		print_usage(stderr);
		return KPROF_EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		if (argc == 2) {
			print_usage(stdout);
			return 0;
		}
		invocation = (struct kprof_invocation){ .argc = 2, .argv = help_for_command };
	}

	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (!strcmp(invocation.argv[0], commands[i]->name))
			invocation.command = commands[i];
	if (!invocation.command) {
		kprof_tell("'%s' is not a command; see 'kprofctl --help'", invocation.argv[0]);
		return KPROF_EXIT_USAGE;
	}
	if (run(&invocation, &error))
		return invocation.exit_status;
	fflush(stdout);
	kprof_tell("%s", error->message);
	return error->code;
}
