// SPDX-License-Identifier: GPL-2.0
/* kprofctl top in a real terminal. */
#include "lib/test.h"

static void open_top(const char *options)
{
	setenv("TMUX_TMPDIR", ".", 1);
	run("tmux new-session -d -x 150 -y 30 'kprofctl top -I 0.2 %s; echo ended with $?; sleep 600' >/dev/null 2>&1",
	    options);
}

/* Does the work, if there is any, until the screen has a line that matches. */
static bool comes_to_show(const char *pattern, enum fixture_operation operation, unsigned int rounds)
{
	for (int attempt = 0; attempt < 100; attempt++) {
		if (!try_run("tmux capture-pane -p | grep -qE '%s'", pattern).status)
			return true;
		fixture(operation, rounds);
		usleep(100000);
	}
	return contains(run("tmux capture-pane -p"), pattern);
}

static bool shows(const char *pattern)
{
	return comes_to_show(pattern, FIXTURE_SPLIT, 0);
}

static bool quits_on(const char *key)
{
	bool ended;

	run("tmux send-keys %s", key);
	ended = shows("^ended with 0");
	run("tmux kill-server");
	return ended;
}

TEST(follows_the_workload_and_cleans_up)
{
	load_kprof();
	EXPECT_TRUE(is_refused("needs a terminal", "kprofctl top"));
	open_top("");
	ASSERT_TRUE(shows("^sampler on timer"));
	EXPECT_TRUE(comes_to_show("kprof_fixture  fixture_share_60", FIXTURE_SPLIT, 300));
	EXPECT_TRUE(comes_to_show("fixture_100000", FIXTURE_LADDER, 300));

	usleep(1000000);
	EXPECT_EQ(NULL, strstr(run("tmux capture-pane -p"), "fixture_share_60"));
	run("tmux send-keys a Space");
	EXPECT_TRUE(shows("^PAUSED"));
	EXPECT_TRUE(shows("^all [0-9]"));
	run("tmux resize-window -x 120 -y 200");
	EXPECT_TRUE(shows("fixture_share_60"));

	EXPECT_TRUE(quits_on("q"));
	EXPECT_STREQ("no capture\n", run("kprofctl status"));
}

TEST(watches_an_exact_capture_and_leaves_it_running)
{
	start("--hz 10M --only 'fixture_*'");
	fixture(FIXTURE_LADDER, 77);
	open_top("");
	ASSERT_TRUE(shows("^exact engine at 10 MHz"));
	run("tmux send-keys a");
	EXPECT_TRUE(shows(" 77 +100 us +100 us +kprof_fixture +fixture_100000"));
	EXPECT_TRUE(quits_on("C-c"));
	EXPECT_CONTAINS("running", run("kprofctl status"));
}

TEST_HARNESS_MAIN
