// SPDX-License-Identifier: GPL-2.0
/* A task can leave the capture anywhere, also while a return address is changing hands. */
#include <sched.h>
#include <sys/prctl.h>

#include "lib/test.h"

#define STOPS	(getenv("SLOW_GUEST") ? 3 : 12)
#define MOVES	500

static pid_t start_tail_calls(void)
{
	pid_t caller = fork();

	if (!caller) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		move_to_cpu(1);
		/* ftrace lets go of a hook only once each task has slept. */
		for (;; usleep(1000))
			fixture(FIXTURE_TAIL_CALLS, 10000);
	}
	move_to_cpu(0);
	return caller;
}

/* A lost return address is a panic. Returns whether the caller ran throughout. */
static bool stop_amid_tail_calls(void)
{
	pid_t caller = start_tail_calls();
	double calls = 0;

	for (int i = 0; i < STOPS; i++) {
		start("--hz 10M --only 'fixture_tail_*'");
		usleep(20000);
		calls += number(stop_and_report(), "/calls/entries");
	}
	return finish(caller, SIGKILL) == 128 + SIGKILL && calls > 100 * STOPS;
}

/* Only the second CPU is in the capture. */
static bool migrate_amid_tail_calls(const char *functions)
{
	pid_t caller = start_tail_calls();

	start(keep(g_strdup_printf("--hz 10M --cpu 1 --only '%s'", functions)));
	for (int i = 0; i < MOVES; i++) {
		cpu_set_t cpus = {};

		CPU_SET(i % 2, &cpus);
		if (sched_setaffinity(caller, sizeof(cpus), &cpus))
			fail("cannot move the caller");
		usleep(2000);
	}
	return number(stop_and_report(), "/calls/entries") > MOVES &&
	       finish(caller, SIGKILL) == 128 + SIGKILL;
}

static void graph(const char *function)
{
	write_file(TRACING "current_tracer", "nop");
	write_file(TRACING "set_ftrace_filter", function ?: "\n");
	if (function)
		write_file(TRACING "current_tracer", "function_graph");
}

TEST(between_the_returns_of_a_tail_call)
{
	EXPECT_TRUE(stop_amid_tail_calls());
	EXPECT_TRUE(migrate_amid_tail_calls("fixture_tail_*"));
}

TEST(while_function_graph_hooks_the_same_return)
{
	graph("fixture_tail_a");
	EXPECT_TRUE(stop_amid_tail_calls());
	graph(NULL);
}

TEST(while_function_graph_hooks_a_tail_callee_that_is_not_timed)
{
	graph("fixture_tail_b");
	EXPECT_TRUE(migrate_amid_tail_calls("fixture_tail_a"));
	graph(NULL);
}

TEST(while_a_kretprobe_hooks_the_same_return)
{
	write_file(TRACING "kprobe_events", "r:tail fixture_tail_a");
	write_file(TRACING "events/kprobes/enable", "1");
	EXPECT_TRUE(stop_amid_tail_calls());
	write_file(TRACING "events/kprobes/enable", "0");
	write_file(TRACING "kprobe_events", "");
}

/* The stop finds it spinning in a timed call, in which it goes on to sleep. */
TEST(a_task_left_hooked_does_not_pin_the_module)
{
	pid_t sleeper;

	graph("fixture_tail_b");
	start("--hz 10M --only fixture_block_outer");
	move_to_cpu(1);
	sleeper = fixture_in_child("sleeper", FIXTURE_BLOCK, 3000);
	move_to_cpu(0);
	wait_until("kprofctl dump | grep -q fixture_block_outer");
	EXPECT_EXACTLY(1, number(stop_and_report(), "/calls/open"));
	wait_until("rmmod kprof");
	finish(sleeper, SIGKILL);
	graph(NULL);
}

TEST_HARNESS_MAIN
