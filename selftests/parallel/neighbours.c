// SPDX-License-Identifier: GPL-2.0
/* The exact engine beside other tracers, and across the suspend path. */
#include "lib/test.h"

static void trace_fixture(bool on)
{
	write_file(TRACING "set_ftrace_filter", on ? "fixture_*" : "\n");
	write_file(TRACING "current_tracer", on ? "function_graph" : "nop");
}

/* Whoever attached last hooks a return first, so the order decides who ends up on top. */
TEST(function_graph_in_either_order)
{
	for (int graph_first = 0; graph_first < 2; graph_first++) {
		struct json_object *report;

		if (graph_first)
			trace_fixture(true);
		start("--hz 10M --only 'fixture_*'");
		if (!graph_first)
			trace_fixture(true);
		fixture(FIXTURE_TAIL_CALLS, 50);
		fixture(FIXTURE_SLEEP, 10);
		EXPECT_EQ(10, fixture(FIXTURE_MIGRATE, 10));
		EXPECT_EQ(1, fixture(FIXTURE_UNWIND, 0));
		report = stop_and_report();

		EXPECT_EXACTLY(50, number(function(report, "fixture_tail_c"), "/calls"));
		EXPECT_EXACTLY(10, number(function(report, "fixture_sleeper"), "/calls"));
		EXPECT_STREQ("50\n", run("grep -c 'fixture_tail_c.*()' " TRACING "trace"));
		write_file(TRACING "current_tracer", "nop");
		trace_fixture(false);
	}
}

/* The kernel turns back once tasks are frozen: the guest's file system would not survive more. */
static struct json_object *profile_through_suspend(const char *options)
{
	start(options);
	fixture(FIXTURE_LADDER, 200);
	write_file("/sys/module/suspend/parameters/pm_test_delay", "2");
	write_file("/sys/power/pm_test", "freezer");
	write_file("/sys/power/state", "mem");
	usleep(500000);
	fixture(FIXTURE_LADDER, 200);
	return stop_and_report();
}

TEST(a_capture_pauses_for_suspend)
{
	struct json_object *report = profile_through_suspend("--hz 10M --only 'fixture_*,pm_suspend'");

	EXPECT_EXACTLY(400, number(function(report, "fixture_10"), "/calls"));
	EXPECT_LT(number(function(report, "pm_suspend"), "/total_ns"), 1e9);

	report = profile_through_suspend("-e timer --hz 1k");
	EXPECT_LT(number(report, "/events/0/weight"), 2 * (number(report, "/duration_ns") - 1.9e9));
	EXPECT_GT(number(report, "/samples"), 300);
}

TEST_HARNESS_MAIN
