// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <linux/perf_event.h>

#include "capture/counter.h"
#include "capture/events.h"
#include "command.h"
#include "util/grid.h"
#include "util/text.h"

static bool matches(const struct kprof_known_event *known, const char *pattern)
{
	return !fnmatch(pattern, known->event.name, FNM_CASEFOLD) ||
	       !fnmatch(pattern, known->group, FNM_CASEFOLD);
}

static bool run_list(struct kprof_invocation *invocation, GError **error)
{
	g_autofree char *typed = NULL, *pattern = NULL;
	unsigned int shown = 0, hardware = 0;
	g_autoptr(GArray) events = NULL;
	struct kprof_grid *grid;
	int err;

	if (!kprof_parse(invocation, NULL, error))
		return false;
	if (invocation->argc > 1)
		return kprof_fail_usage(error, "list takes one pattern; quote it from the shell");
	typed = g_ascii_strdown(invocation->argc ? invocation->argv[0] : "", -1);
	pattern = strpbrk(typed, "*?") ? g_strdup(typed) : g_strconcat("*", typed, "*", NULL);
	err = kprof_counter_probe(&(struct kprof_event){ .type = KPROF_EVENT_TIMER });
	if (err)
		return kprof_fail(error, "cannot try the counters: %s", kprof_counter_strerror(err));

	events = kprof_events_known();
	grid = kprof_grid_new();
	kprof_grid_columns(grid, KPROF_LEFT, "EVENT", "KIND", "COUNTS", NULL);
	for (unsigned int i = 0; i < events->len; i++) {
		const struct kprof_known_event *known = &g_array_index(events, typeof(*known), i);

		if (!matches(known, pattern) || kprof_counter_probe(&known->event))
			continue;
		kprof_grid_cell(grid, g_strdup(known->event.name));
		kprof_grid_cell(grid, g_strdup(known->group));
		kprof_grid_cell(grid, kprof_text_escape(known->summary, SIZE_MAX));
		shown++;
		hardware += known->event.type != PERF_TYPE_SOFTWARE &&
			    known->event.type != KPROF_EVENT_TIMER;
	}
	kprof_grid_finish(grid, stdout);

	if (!invocation->argc && !hardware)
		kprof_tell("this machine has no hardware counters; a virtual one needs its PMU enabled");
	return shown || kprof_fail(error, "this machine has no event that matches '%s'", typed);
}

const struct kprof_command kprof_list_command = {
	.name = "list",
	.operands = "[PATTERN]",
	.summary = "Try every known event, and show those that this machine has",
	.examples = "  kprofctl list\n"
		    "  kprofctl list cache",
	.run = run_list,
};
