// SPDX-License-Identifier: GPL-2.0
/* The exact engine counts every call, and keeps return addresses and stack traces true. */
#include "lib/test.h"

static double calls(struct json_object *report, const char *name)
{
	return number(function(report, name), "/calls");
}

TEST(counts_are_exact)
{
	struct json_object *report;

	start("--hz 10000000");
	fixture(FIXTURE_INTERRUPTS, 50000);
	fixture(FIXTURE_LADDER, 123);
	fixture(FIXTURE_RECURSE, 100);
	fixture(FIXTURE_RECURSE, 77);
	fixture(FIXTURE_TAIL_CALLS, 1001);
	fixture(FIXTURE_SLEEP, 20);
	fixture(FIXTURE_INTERRUPTS, 0);
	report = stop_and_report();

	EXPECT_STREQ("exact", text(report, "/engine"));
	EXPECT_EXACTLY(1e7, number(report, "/hz"));
	EXPECT_EXACTLY(0, number(report, "/lost") + number(report, "/cut"));
	EXPECT_EXACTLY(123, calls(report, "fixture_10"));
	EXPECT_EXACTLY(246, calls(report, "fixture_child"));
	EXPECT_EXACTLY(177, calls(report, "fixture_recurse"));
	EXPECT_EXACTLY(1001, calls(report, "fixture_tail_a"));
	EXPECT_EXACTLY(1001, calls(report, "fixture_tail_c"));
	EXPECT_EXACTLY(20, calls(report, "fixture_sleeper"));
	EXPECT_GT(fixture(FIXTURE_HARDIRQ_COUNT, 0), 500);
	EXPECT_EXACTLY(fixture(FIXTURE_HARDIRQ_COUNT, 0), calls(report, "fixture_in_hardirq"));
	EXPECT_EXACTLY(fixture(FIXTURE_SOFTIRQ_COUNT, 0), calls(report, "fixture_in_softirq"));
	EXPECT_STREQ("kprof_fixture", text(function(report, "fixture_10"), "/image"));
	EXPECT_STREQ("kernel", text(function(report, "schedule"), "/image"));
}

/* The names agree in the eight bytes that make a root's key, and each level has the same key. */
TEST(paths_that_look_alike_stay_apart)
{
	start("--hz 10M --only fixture_recurse");
	for (int i = 0; i < 20; i++)
		finish(fixture_in_child(keep(g_strdup_printf("lookalike%d", i)), FIXTURE_RECURSE, 50), 0);
	stop_and_report();

	/* So many paths, with so many calls each. */
	EXPECT_STREQ("1000 1\n",
		     squeezed(run("kprofctl export --to folded -e calls -o - | sed 's/.* //' | uniq -c")));
}

TEST(calls_past_the_shadow_stack_are_counted_as_missed)
{
	struct json_object *report;

	start("--hz 10M --only fixture_recurse");
	fixture(FIXTURE_RECURSE, 300);
	report = stop_and_report();

	EXPECT_EXACTLY(300, calls(report, "fixture_recurse"));
	EXPECT_GT(number(report, "/calls/missed"), 100);
	EXPECT_EXACTLY(number(report, "/calls/missed"), number(report, "/lost"));
	EXPECT_TRUE(has_note(report, "counted but not timed"));
}

TEST(unwinders_and_backtraces_see_real_callers)
{
	const char *log;

	start("--hz 10M");
	EXPECT_EQ(1, fixture(FIXTURE_UNWIND, 0));
	EXPECT_EQ(1, fixture(FIXTURE_BACKTRACE, 0));
	/* The frames that were unhooked for printing must be hooked again. */
	EXPECT_EXACTLY(2, calls(stop_and_report(), "fixture_trace_outer"));

	/* A line without a question mark is one that the unwinder vouches for. */
	log = run("dmesg --read-clear --notime | grep -v '?'");
	EXPECT_CONTAINS(" fixture_trace_outer+", log);
	EXPECT_CONTAINS(" do_syscall_64+", log);
	EXPECT_EQ(NULL, strstr(strstr(log, "fixture_trace_inner"), "kprof_return_trampoline"));
}

TEST(return_mitigations_are_on_if_asked_for)
{
	bool asked = strstr(run("cat /proc/cmdline"), "retbleed=stuff");
	const char *state = run("cat /sys/devices/system/cpu/vulnerabilities/retbleed");

	EXPECT_EQ(asked, strstr(state, "Stuffing") != NULL);
}

TEST_HARNESS_MAIN
