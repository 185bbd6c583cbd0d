// SPDX-License-Identifier: GPL-2.0
/* The exact engine with tasks that sleep, move and crowd two CPUs. */
#include "lib/test.h"

#define MAX_SLEEPERS	1000
/* The debug kernel takes most of a second over one fork. */
#define SLEEPERS	(getenv("SLOW_GUEST") ? 20 : MAX_SLEEPERS)

static const char *kernel_stack(pid_t task)
{
	return run("sed 's/^[^ ]* //; s/+.*//' /proc/%d/stack", task);
}

static pid_t start_sleeper(void)
{
	pid_t sleeper = fixture_in_child("sleeper", FIXTURE_BLOCK, 0);

	wait_until(keep(g_strdup_printf("grep -q '^State:.S' /proc/%d/status && grep -q fixture_block_inner /proc/%d/stack",
					sleeper, sleeper)));
	return sleeper;
}

static void return_to_user_mode([[maybe_unused]] int signal)
{
}

/* The task exits with 0 only by returning through every frame that it slept in. */
static bool wakes_and_returns(pid_t sleeper)
{
	return finish(sleeper, SIGUSR1) == 0;
}

TEST(counts_survive_migration)
{
	struct json_object *report;

	start("--hz 10M");
	EXPECT_EQ(200, fixture(FIXTURE_MIGRATE, 200));
	report = stop_and_report();

	EXPECT_EXACTLY(2, number(report, "/cpus"));
	EXPECT_EXACTLY(200, number(function(report, "fixture_migrant"), "/calls"));
	EXPECT_EXACTLY(200, number(function(report, "fixture_arrived"), "/calls"));
	EXPECT_GT(number(function(report, "fixture_migrant"), "/total_ns"),
		  number(function(report, "fixture_arrived"), "/total_ns"));
}

TEST(rmmod_succeeds_while_tasks_sleep_in_profiled_calls)
{
	static pid_t sleepers[MAX_SLEEPERS];
	struct json_object *report;
	const char *truth;

	signal(SIGUSR1, return_to_user_mode);
	sleepers[0] = start_sleeper();
	truth = kernel_stack(sleepers[0]);
	EXPECT_CONTAINS("fixture_block_inner\nfixture_block_outer\n", truth);

	start("--hz 10M");
	for (int i = 1; i < SLEEPERS - 1; i++)
		sleepers[i] = fixture_in_child("sleeper", FIXTURE_BLOCK, 0);
	sleepers[SLEEPERS - 1] = start_sleeper();
	EXPECT_STREQ(truth, kernel_stack(sleepers[SLEEPERS - 1]));

	report = stop_and_report();
	EXPECT_EXACTLY(SLEEPERS - 1, number(function(report, "fixture_block_inner"), "/calls"));
	EXPECT_EXACTLY(0, number(report, "/lost"));
	EXPECT_GT(number(report, "/calls/open"), 3 * SLEEPERS);
	wait_until("rmmod kprof");
	EXPECT_STREQ(truth, kernel_stack(sleepers[SLEEPERS - 1]));
	for (int i = 0; i < SLEEPERS; i++)
		ASSERT_TRUE(wakes_and_returns(sleepers[i]));
}

/* The tracer that attached first hooks a return last, on top of kprof's trampoline. */
TEST(a_return_under_another_tracer_pins_the_module)
{
	const char *truth;
	pid_t sleeper;

	signal(SIGUSR1, return_to_user_mode);
	write_file(TRACING "kprobe_events", "r:blocked fixture_block_inner");
	write_file(TRACING "events/kprobes/blocked/enable", "1");
	sleeper = start_sleeper();
	truth = kernel_stack(sleeper);
	ASSERT_TRUE(wakes_and_returns(sleeper));

	start("--hz 10M --only 'fixture_*'");
	sleeper = start_sleeper();
	EXPECT_STREQ(truth, kernel_stack(sleeper));
	stop_and_report();
	EXPECT_STREQ(truth, kernel_stack(sleeper));
	EXPECT_TRUE(is_refused("in use", "rmmod kprof"));

	run("kprofctl start --hz 10M --only 'fixture_*'");
	EXPECT_TRUE(wakes_and_returns(sleeper));
	sleeper = start_sleeper();
	stop_and_report();
	EXPECT_TRUE(wakes_and_returns(sleeper));
	wait_until("rmmod kprof");
	EXPECT_STREQ("3\n", run("grep -c blocked: " TRACING "trace"));
	write_file(TRACING "events/kprobes/blocked/enable", "0");
	write_file(TRACING "kprobe_events", "");
}

/* Such a thread keeps any tracer from leaving ftrace. */
TEST(a_thread_that_never_sleeps_does_not_hold_up_the_profile)
{
	start("--hz 10M --only 'fixture_*'");
	fixture(FIXTURE_POLLER, 1);
	EXPECT_EXACTLY(1, number(function(stop_and_report(), "fixture_poller"), "/calls"));
	fixture(FIXTURE_POLLER, 0);
	wait_until("rmmod kprof");
}

TEST(two_cpus_survive_stress_ng)
{
	struct json_object *report;

	start("--hz 10M");
	/* A second user of sched_switch brings in the one function that must not be hooked. */
	write_file(TRACING "events/sched/sched_switch/enable", "1");
	run("stress-ng --timeout 12 --fork 1 --pipe 1 --switch 1 --mmap 1 --mmap-bytes 4M --sock 1 --timer 1 --timer-freq 1000 --signal 1 --dentry 1 --affinity 1");
	write_file(TRACING "events/sched/sched_switch/enable", "0");
	report = stop_and_report();

	EXPECT_GT(number(report, "/calls/entries"), 2e5);
	EXPECT_EXACTLY(0, number(report, "/lost") + number(report, "/cut"));
	EXPECT_LT(number(report, "/calls/open"), 5000 + 10 * number(function(report, "do_exit"), "/calls"));
}

TEST_HARNESS_MAIN
