// SPDX-License-Identifier: GPL-2.0
/* A stop interrupts the other CPU anywhere, also while a return address is changing hands. */
#include <sys/prctl.h>

#include "lib/test.h"

#define STOPS	(getenv("SLOW_GUEST") ? 3 : 12)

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

TEST(between_the_returns_of_a_tail_call)
{
	EXPECT_TRUE(stop_amid_tail_calls());
}

TEST(while_function_graph_hooks_the_same_return)
{
	write_file(TRACING "set_ftrace_filter", "fixture_tail_a");
	write_file(TRACING "current_tracer", "function_graph");
	EXPECT_TRUE(stop_amid_tail_calls());
	write_file(TRACING "current_tracer", "nop");
	write_file(TRACING "set_ftrace_filter", "\n");
}

TEST_HARNESS_MAIN
