// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/kprof_version.h>
#include <stdio.h>

#include "command.h"
#include "dispatch.h"
#include "util/terminal.h"

static const struct {
	const struct kprof_command *command;
	enum kprof_display display;
} commands[] = {
	{ &kprof_start_command, KPROF_DISPLAY_DIRECT },
	{ &kprof_status_command, KPROF_DISPLAY_DIRECT },
	{ &kprof_stop_command, KPROF_DISPLAY_DIRECT },
	{ &kprof_reset_command, KPROF_DISPLAY_DIRECT },
	{ &kprof_dump_command, KPROF_DISPLAY_DIRECT },
	{ &kprof_record_command, KPROF_DISPLAY_DIRECT },
	{ &kprof_top_command, KPROF_DISPLAY_OWN },
	{ &kprof_stat_command, KPROF_DISPLAY_OWN },
	{ &kprof_list_command, KPROF_DISPLAY_PAGED },
	{ &kprof_report_command, KPROF_DISPLAY_PAGED },
	{ &kprof_annotate_command, KPROF_DISPLAY_PAGED },
	{ &kprof_export_command, KPROF_DISPLAY_DIRECT },
	{ &kprof_diff_command, KPROF_DISPLAY_PAGED },
	{ &kprof_merge_command, KPROF_DISPLAY_DIRECT },
};

static void print_usage(FILE *out)
{
	fputs("Usage: kprofctl COMMAND [OPTION...]\n"
	      "       kprofctl --version\n"
	      "\nProfile the Linux kernel with kprof.ko.\n\n", out);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		fprintf(out, "  %-10s%s\n", commands[i].command->name, commands[i].command->summary);
	fputs("\nExample:\n"
	      "  insmod kprof.ko      (unless it is installed)\n"
	      "  kprofctl start --hz 10000000\n"
	      "  (run the workload)\n"
	      "  kprofctl stop\n"
	      "  kprofctl dump\n"
	      "\n'kprofctl COMMAND --help' shows its options and more examples.\n", out);
}

static bool run(struct kprof_invocation *invocation, enum kprof_display display, GError **error)
{
	const struct kprof_command *command = invocation->command;
	g_autoptr(GOptionContext) options = g_option_context_new(command->operands);
	g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
	g_autofree char *name = g_strconcat("kprofctl ", command->name, NULL);
	bool done;

	g_set_prgname(name);
	g_option_context_set_summary(options, command->summary);
	g_option_context_set_description(options, examples);
	invocation->options = options;
	kprof_terminal_open(display);
	done = command->run(invocation, error);
	kprof_terminal_close();
	return done;
}

static bool choose_and_run(struct kprof_invocation *invocation, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		invocation->command = commands[i].command;
		if (!strcmp(invocation->argv[0], invocation->command->name))
			return run(invocation, commands[i].display, error);
	}
	return kprof_fail_usage(error, "'%s' is not a command; see 'kprofctl --help'",
				invocation->argv[0]);
}

static bool flush_results(GError **error)
{
	return (!fflush(stdout) && !ferror(stdout)) ||
	       kprof_fail(error, "cannot write to standard output: %s", g_strerror(errno));
}

int kprof_dispatch(int argc, char **argv, GError **error)
{
	struct kprof_invocation invocation = { .argc = argc - 1, .argv = argv + 1 };
	char **help_for_command = (char *[]){ argc > 2 ? argv[2] : NULL, "--help", NULL };
	bool wants_help, done = true;

	if (argc < 2) {
		print_usage(stderr);
		return KPROF_EXIT_USAGE;
	}
	wants_help = g_strv_contains((const char *[]){ "--help", "-h", "help", NULL }, argv[1]);
	if (wants_help)
		invocation = (struct kprof_invocation){ .argc = 2, .argv = help_for_command };

	if (wants_help && argc == 2)
		print_usage(stdout);
	else if (!strcmp(argv[1], "--version"))
		puts("kprofctl " KPROF_VERSION);
	else
		done = choose_and_run(&invocation, error);
	return done && flush_results(error) ? invocation.exit_status : (*error)->code;
}
