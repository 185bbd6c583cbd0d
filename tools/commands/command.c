// SPDX-License-Identifier: GPL-2.0
/* What several commands share. */
#include "command.h"
#include "report/print.h"
#include "report/quality.h"
#include "util/phrases.h"

#define HOTTEST_ROWS	20
/* What start quotes the slowdown for, before there is a workload to measure it on. */
#define SHORT_CALL_NS	20

bool kprof_parse(struct kprof_invocation *invocation, const GOptionEntry *entries, GError **error)
{
	const struct kprof_command *command = invocation->command;
	g_autoptr(GError) cause = NULL;

	if (entries)
		g_option_context_add_main_entries(invocation->options, entries, NULL);
	if (!g_option_context_parse(invocation->options, &invocation->argc, &invocation->argv,
				    &cause))
		return kprof_fail_usage(error, "%s; see 'kprofctl %s --help'", cause->message,
					command->name);

	do {
		invocation->argc--;
		invocation->argv++;
	} while (invocation->argc && !strcmp(invocation->argv[0], "--"));
	if (invocation->argc && !command->operands)
		return kprof_fail_usage(error, "%s does not take '%s'; see 'kprofctl %s --help'",
					command->name, invocation->argv[0], command->name);
	return true;
}

void kprof_announce_start(const struct kprof_profile *profile)
{
	g_autoptr(GPtrArray) notes = kprof_quality_capture_notes(profile);
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	kprof_tell("started the %s on %u CPU%s", PHRASE(kprof_quality_engine(profile)),
		   profile->cpus->len, profile->cpus->len == 1 ? "" : "s");
	if (kprof_profile_is_exact(profile)) {
		double cycles = (double)kprof_profile_counts(profile).calls.cost_cycles;
		double cost_ns = kprof_profile_cycles_ns(profile, cycles);

		kprof_tell("each timed call takes %s longer: code that makes one every %d ns runs %.1fx slower",
			   TIME(cost_ns), SHORT_CALL_NS, 1 + cost_ns / SHORT_CALL_NS);
	}
	for (unsigned int i = 0; i < notes->len; i++)
		kprof_tell("note: %s", (char *)notes->pdata[i]);
}

void kprof_announce_saved(const struct kprof_profile *profile, const char *path)
{
	struct kprof_model *model kprof_auto(kprof_model) = kprof_model_new(profile, false);
	struct kprof_report report = { .model = model, .top = HOTTEST_ROWS, .out = stdout };

	kprof_view_print(&kprof_flat_view, &report);
	fflush(stdout);
	kprof_tell("wrote %s; 'kprofctl report' shows all of it", path);
}
