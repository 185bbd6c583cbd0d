// SPDX-License-Identifier: GPL-2.0
/* Choosing CPUs, and CPUs that come and go. */
#include "lib/test.h"

static void run_on(int cpu, enum fixture_operation operation, unsigned long argument)
{
	move_to_cpu(cpu);
	fixture(operation, argument);
}

TEST(only_the_chosen_cpu_is_profiled)
{
	struct json_object *report;

	load_kprof();
	EXPECT_TRUE(is_refused("-C '0,7': this machine has no such CPU", "kprofctl start -C 0,7"));
	start("--hz 10M --only 'fixture_*' -C 1");
	run_on(0, FIXTURE_LADDER, 3);
	run_on(1, FIXTURE_LADDER, 4);
	/* Frames that were open on CPU 1 return unseen on CPU 0, and the other way round. */
	EXPECT_EQ(20, fixture(FIXTURE_MIGRATE, 20));
	report = stop_and_report();
	EXPECT_EXACTLY(1, number(report, "/cpus"));
	EXPECT_EXACTLY(4, number(function(report, "fixture_10"), "/calls"));
	EXPECT_EXACTLY(10, number(function(report, "fixture_arrived"), "/calls"));

	start("-C 1");
	run_on(0, FIXTURE_LADDER, 1000);
	run_on(1, FIXTURE_SPLIT, 1000);
	report = stop_and_report();
	EXPECT_NE(NULL, find_function(report, "fixture_share_60"));
	EXPECT_EQ(NULL, find_function(report, "fixture_100000"));
}

static struct json_object *profile_through_hotplug(const char *options)
{
	set_second_cpu(false);
	start(options);
	if (!contains(run("kprofctl status"), "on 1 CPU"))
		fail("an offline CPU has buffers");
	set_second_cpu(true);
	run_on(1, FIXTURE_LADDER, 1000);
	set_second_cpu(false);
	set_second_cpu(true);
	run_on(1, FIXTURE_SPLIT, 1000);
	return stop_and_report();
}

TEST(a_cpu_that_comes_back_is_armed_again)
{
	struct json_object *report = profile_through_hotplug("--hz 10M");

	EXPECT_EXACTLY(1000, number(function(report, "fixture_10"), "/calls"));
	EXPECT_EXACTLY(1000, number(function(report, "fixture_split"), "/calls"));

	report = profile_through_hotplug("-e timer,context-switches");
	EXPECT_EXACTLY(2, number(report, "/cpus"));
	EXPECT_GT(number(function(report, "fixture_100000"), "/samples"), 50);
	EXPECT_GT(number(function(report, "fixture_share_60"), "/samples"), 50);
}

TEST(stat_counts_each_cpu)
{
	struct json_object *counts = run_json("kprofctl stat --json -A -e page-faults -- taskset -c 1 dd if=/dev/zero of=/dev/null bs=16M count=1");

	EXPECT_EXACTLY(1, number(counts, "/counts/1/cpu"));
	EXPECT_GT(number(counts, "/counts/1/count"), 50);
	EXPECT_EQ(NULL, member(run_json("kprofctl stat --json -A -C 0 -e cs true"), "/counts/1"));
}

TEST_HARNESS_MAIN
