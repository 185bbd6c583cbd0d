// SPDX-License-Identifier: GPL-2.0
/* The exact engine's times against the fixture's known lengths. */
#include "lib/test.h"
#include "lib/workloads.h"

static bool takes(struct json_object *report, const char *name, double self_ns, double total_ns)
{
	bool self = is_near(name, per_call(report, name, "/self_ns"), self_ns, MAX(5, self_ns / 20));

	return is_near(name, per_call(report, name, "/total_ns"), total_ns, MAX(5, total_ns / 20)) &&
	       self;
}

static bool ladder_is_right(struct json_object *report)
{
	bool right = takes(report, "fixture_child", 300, 300);

	right &= takes(report, "fixture_parent", 200, 800);
	for (int length = 10; length <= 100000; length *= 10)
		right &= takes(report, keep(g_strdup_printf("fixture_%d", length)), length, length);
	return right;
}

TEST(from_10_ns_to_100_us)
{
	struct json_object *report;

	start("--hz 10M");
	fixture(FIXTURE_LADDER, 300);
	fixture(FIXTURE_TAIL_CALLS, 1000);
	for (int i = 0; i < 20; i++)
		fixture(FIXTURE_RECURSE, 50);
	fixture(FIXTURE_SLEEP, 50);
	report = stop_and_report();

	EXPECT_TRUE(ladder_is_right(report));
	EXPECT_TRUE(takes(report, "fixture_tail_a", 100, 700));
	EXPECT_TRUE(takes(report, "fixture_tail_b", 200, 600));
	EXPECT_TRUE(takes(report, "fixture_tail_c", 400, 400));
	/* Recursion counts once in a total. */
	EXPECT_TRUE(takes(report, "fixture_recurse", 100, 100));
	/* Its total has the scheduler's work in it, but not the millisecond asleep. */
	EXPECT_NEAR(20000, per_call(report, "fixture_sleeper", "/self_ns"), 100);
	EXPECT_NEAR(25000, per_call(report, "fixture_sleeper", "/total_ns"), 5000);
	/* A sample is 100 ns of self time. */
	EXPECT_NEAR(300000, number(function(report, "fixture_100000"), "/samples"), 300);
}

TEST(with_interrupts_off)
{
	start("--hz 10M");
	fixture(FIXTURE_LADDER_IRQS_OFF, 300);
	EXPECT_TRUE(ladder_is_right(stop_and_report()));
}

/* Without separate roots, interrupts would add a third to every figure. */
static struct json_object *profile_under_interrupts(const char *options)
{
	start(options);
	fixture(FIXTURE_INTERRUPTS, 50000);
	fixture(FIXTURE_LADDER, 1000);
	fixture(FIXTURE_INTERRUPTS, 0);
	return stop_and_report();
}

TEST(interrupts_are_not_billed_to_what_they_hit)
{
	struct json_object *report = profile_under_interrupts("--hz 10M");

	EXPECT_TRUE(ladder_is_right(report));
	EXPECT_TRUE(takes(report, "fixture_in_hardirq", 5000, 5000));
	EXPECT_TRUE(takes(report, "fixture_in_softirq", 3000, 3000));
	/* A few instructions, though ftrace has two callbacks to find for it. */
	EXPECT_LT(per_call(report, "irq_enter_rcu", "/self_ns"), 50);
}

TEST(a_latency_is_not_billed_to_callee_or_caller)
{
	struct json_object *report;

	start("--hz 10M --latency fixture_child");
	fixture(FIXTURE_LADDER, 300);
	report = stop_and_report();
	EXPECT_NEAR(300, per_call(report, "fixture_child", "/self_ns"), 40);
	EXPECT_NEAR(200, per_call(report, "fixture_parent", "/self_ns"), 80);
}

TEST(only_keeps_interrupts_out_too)
{
	struct json_object *report =
		profile_under_interrupts("--hz 10M --only 'fixture_1*, fixture_child' --only '*_parent'");

	EXPECT_TRUE(ladder_is_right(report));
	EXPECT_EQ(NULL, find_function(report, "fixture_in_hardirq"));
	EXPECT_EQ(NULL, find_function(report, "irq_exit_rcu"));
	EXPECT_GT(number(report, "/domains/unselected/ns"), 0);
}

TEST(skip_leaves_time_with_the_caller)
{
	struct json_object *report;

	start("--hz 10M --skip 'fixture_child,kprof_*'");
	fixture(FIXTURE_LADDER, 100);
	report = stop_and_report();
	EXPECT_EQ(NULL, find_function(report, "fixture_child"));
	EXPECT_TRUE(takes(report, "fixture_parent", 800, 800));
}

TEST(vfs_write_costs_what_it_does_unprofiled)
{
	double truth_ns = time_vfs_write_ns();

	start("--hz 10M");
	pipe_workload(20000);
	EXPECT_NEAR(truth_ns, per_call(stop_and_report(), "vfs_write", "/total_ns"), truth_ns / 10);
}

TEST(samples_hang_on_the_exact_paths)
{
	struct json_object *report;

	start("--hz 10M -e timer -c 20011");
	fixture(FIXTURE_LADDER, 1000);
	report = stop_and_report();

	EXPECT_TRUE(takes(report, "fixture_100000", 100000, 100000));
	EXPECT_NEAR(0.9, number(function(report, "fixture_100000"), "/events/timer/self") /
			 number(function(report, "fixture_ladder"), "/events/timer/total"), 0.03);
	EXPECT_CONTAINS(" < fixture_ladder < fixture_run_timed < ",
			run("kprofctl report --view samples | grep -m1 fixture_10000+0x"));
}

TEST(a_full_tree_keeps_flat_figures)
{
	struct json_object *report;

	start("--hz 10M --max-paths 256");
	fixture(FIXTURE_LADDER, 100);
	report = stop_and_report();

	EXPECT_GT(number(report, "/cut"), 800);
	EXPECT_TRUE(has_note(report, "found the tree full"));
	EXPECT_EXACTLY(200, number(function(report, "fixture_child"), "/calls"));
	EXPECT_NEAR(10000, per_call(report, "fixture_10000", "/self_ns"), 100);
	EXPECT_NEAR(1000, per_call(report, "fixture_1000", "/self_ns"), 50);
}

TEST(time_outside_the_kernel_stays_outside)
{
	struct json_object *report;
	double until_ns;

	start("--hz 10M");
	for (until_ns = now_ns() + 3e8; now_ns() < until_ns;)
		;
	usleep(500000);
	report = stop_and_report();

	EXPECT_NEAR(3e8, number(report, "/domains/user/ns"), 3e7);
	EXPECT_GT(number(report, "/domains/idle/ns"), 4.5e8);
	EXPECT_LT(number(report, "/domains/kernel/ns"), 5e7);
	EXPECT_EQ(NULL, find_function(report, "default_idle_call"));
	EXPECT_GT(number(function(run_json("kprofctl report --json --idle"), "do_idle"), "/total_ns"),
		  4.5e8);
}

TEST(a_thread_that_was_already_polling_is_named)
{
	struct json_object *report;

	load_kprof();
	fixture(FIXTURE_POLLER, 1);
	run("kprofctl start --hz 10M");
	usleep(200000);
	fixture(FIXTURE_POLLER, 0);
	report = stop_and_report();

	EXPECT_STREQ("fixture_poller", text(report, "/functions/0/name"));
	EXPECT_GT(number(report, "/functions/0/self_ns"), 1.8e8);
	EXPECT_LT(number(report, "/domains/user/ns"), 3e7);
}

TEST_HARNESS_MAIN
