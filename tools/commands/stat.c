// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "counts.h"
#include "util/quantity.h"
#include "util/text.h"
#include "workload.h"

struct stat_options {
	char **event_names;
	char *interval_text;
	gboolean per_cpu;
	gboolean json;
	struct kprof_scope scope;
};

static void clear_options(struct stat_options *options)
{
	g_strfreev(options->event_names);
	g_free(options->interval_text);
	kprof_scope_clear(&options->scope);
}

/* The usual ones, less those that this machine lacks. */
static bool choose_default_events(struct kprof_events *events, GError **error)
{
	g_auto(GStrv) names = g_strsplit("cycles instructions branch-misses cache-misses context-switches cpu-migrations page-faults",
					 " ", -1);
	struct kprof_events usual = {};
	int err = 0;

	kprof_events_resolve(&usual, &names, NULL);
	for (unsigned int i = 0; i < usual.count; i++) {
		err = kprof_counter_probe(&usual.list[i]);
		if (!err)
			events->list[events->count++] = usual.list[i];
	}
	return events->count || kprof_fail(error, "cannot count: %s", kprof_counter_strerror(err));
}

static void count(struct kprof_tally *tally, struct kprof_counts *counts,
		  struct kprof_workload *workload, uint64_t interval_ns, bool json)
{
	for (bool more = true; more;) {
		uint64_t previous_ns = counts->end_ns;

		more = kprof_workload_wait(workload, interval_ns ?
					   (previous_ns / interval_ns + 1) * interval_ns : INT64_MAX);
		counts->cpus = kprof_tally_take(tally);
		counts->end_ns = kprof_workload_elapsed_ns(workload);
		counts->duration_ns = counts->end_ns - previous_ns;
		(json ? kprof_counts_print_json : kprof_counts_print)(counts);
		fflush(stdout);
	}
}

static bool run_stat(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_workload *workload kprof_auto(kprof_workload) =
		kprof_workload_new(invocation->options);
	struct stat_options options __attribute__((cleanup(clear_options))) = {};
	struct kprof_tally *tally kprof_auto(kprof_tally) = NULL;
	const GOptionEntry entries[] = {
		{ "event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &options.event_names,
		  "Count these events (the usual ones that this machine has)", "EVENT,..." },
		{ "interval", 'I', 0, G_OPTION_ARG_FILENAME, &options.interval_text,
		  "Print the counts of each interval, such as 1 or 100ms", "SECS" },
		{ "per-cpu", 'A', 0, G_OPTION_ARG_NONE, &options.per_cpu, "Do not sum the CPUs", NULL },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print a line of JSON each time",
		  NULL },
		G_OPTION_ENTRY_NULL
	};
	struct kprof_events events = {};
	struct kprof_counts counts = { .events = &events };
	uint64_t interval_ns = 0;

	kprof_scope_add_options(&options.scope, invocation->options);
	if (!kprof_parse(invocation, entries, error) ||
	    !kprof_parse_quantity("-I", options.interval_text, KPROF_QUANTITY_NS, 10000000,
				  KPROF_MAX_DURATION_NS, &interval_ns, error) ||
	    !kprof_events_resolve(&events, &options.event_names, error) ||
	    !kprof_scope_resolve(&options.scope, error) ||
	    !kprof_workload_prepare(workload, invocation, error) ||
	    (!events.count && !choose_default_events(&events, error)))
		return false;
	tally = kprof_tally_open(&events, &options.scope, error);
	if (!tally)
		return false;
	if (!workload->command && !workload->duration_ns)
		kprof_tell("counting until Ctrl-C");

	/* The counters were opened one by one; this makes them start together. */
	kprof_tally_take(tally);
	if (!kprof_workload_start(workload, error))
		return false;
	counts.per_cpu = options.per_cpu;
	counts.follows_threads = options.scope.pid_text;
	count(tally, &counts, workload, interval_ns, options.json);
	invocation->exit_status = kprof_workload_finish(workload);
	return true;
}

const struct kprof_command kprof_stat_command = {
	.name = "stat",
	.operands = "[-- COMMAND...]",
	.summary = "Count events without sampling, on the whole machine",
	.examples = "  kprofctl stat -- make\n"
		    "  kprofctl stat -e cycles,instructions --per-cpu -I 1\n"
		    "  kprofctl stat -p 1234 -d 10",
	.run = run_stat,
};
