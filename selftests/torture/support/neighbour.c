// SPDX-License-Identifier: GPL-2.0
#include "neighbour.h"

static bool chains_are_true(void)
{
	struct json_object *report = run_json("kprofctl report --view chains --threshold 0 --json");

	for (struct json_object **chain = elements(report, "/chains"); *chain; chain++)
		if (strstr(stack_of(*chain), "fixture_share_60<") &&
		    !contains(stack_of(*chain), "fixture_run_timed<fixture_split<fixture_share_60<"))
			return false;
	return true;
}

/* Returns what the neighbour saw, or NULL if kprof saw something wrong. */
static const char *watch_together(const struct engine *engine, const struct neighbour *neighbour,
				  bool kprof_first)
{
	struct json_object *report;
	const char *seen;

	if (kprof_first) {
		start(narrowed(engine));
		neighbour->attach();
		do_known_work(WATCHED_ROUNDS);
		run("kprofctl stop");
		seen = neighbour->detach();
	} else {
		neighbour->attach();
		start(narrowed(engine));
		do_known_work(WATCHED_ROUNDS);
		seen = neighbour->detach();
	}
	report = stop_and_report();
	return engine->saw(report, WATCHED_ROUNDS) && chains_are_true() ? seen : NULL;
}

bool lives_with(const struct engine *engine, const struct neighbour *neighbour)
{
	const char *truth;

	neighbour->attach();
	do_known_work(WATCHED_ROUNDS);
	truth = neighbour->detach();
	if (!contains(truth, neighbour->expected))
		return false;

	for (int kprof_first = 0; kprof_first < 2; kprof_first++) {
		const char *seen = watch_together(engine, neighbour, kprof_first);

		if (!seen || !contains(seen, truth) || !contains(truth, seen))
			return false;
	}
	return true;
}
