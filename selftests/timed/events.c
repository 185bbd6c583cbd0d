// SPDX-License-Identifier: GPL-2.0
/* Choosing, listing and counting events, with those that every machine has. */
#include "lib/test.h"
#include "lib/workloads.h"

TEST(software_events_have_their_own_columns)
{
	struct json_object *report;

	start(keep(g_strdup_printf("-e cs,minor-faults -c 1 -p %d", getpid())));
	fixture(FIXTURE_SLEEP, 25);
	fault_workload(100);
	report = stop_and_report();

	EXPECT_EXACTLY(25, number(function(report, "fixture_sleeper"), "/events/cs/total"));
	EXPECT_EXACTLY(0, number(function(report, "fixture_sleeper"), "/events/minor-faults/total"));
	EXPECT_GT(number(report, "/events/1/weight"), 6400);
	EXPECT_EQ(NULL, member(function(report, "fixture_sleeper"), "/self_ns"));
	EXPECT_CONTAINS("minor-faults:SELF%", run("kprofctl report"));
}

TEST(a_bad_event_is_explained_and_leaves_nothing_armed)
{
	load_kprof();
	EXPECT_TRUE(is_refused("-e 'cycels': unknown event; the nearest names are cycles",
			       "kprofctl start -e cycels"));
	EXPECT_TRUE(is_refused("-e 'cache-misses': this machine has no such counter; the nearest that it has are",
			       "kprofctl start -e timer -e cache-misses"));
	EXPECT_TRUE(is_refused("-e 'dTLB-prefetches': this machine has no such counter; the nearest",
			       "kprofctl stat -e dTLB-prefetches true"));
	EXPECT_TRUE(is_refused("at least 10000 ns", "kprofctl start -e timer -c 100"));
	EXPECT_TRUE(is_refused("needs an event", "kprofctl start -c 100"));
	EXPECT_TRUE(is_refused("give one", "kprofctl start -e timer --hz 99 -c 100k"));
	EXPECT_STREQ("no capture\n", run("kprofctl status && ! grep on_expiry /proc/timer_list"));
}

TEST(list_shows_only_what_counts_here)
{
	const char *listed = run("kprofctl list");

	EXPECT_CONTAINS("\npage-faults ", listed);
	EXPECT_EQ(NULL, strstr(listed, "\ncache-misses "));
	EXPECT_EQ(!try_run("kprofctl stat -e cycles true").status, !!strstr(listed, "\ncycles "));
	EXPECT_STREQ("6\n", run("kprofctl list FAULT | wc -l"));
}

static pid_t start_sleeping(void)
{
	pid_t child = fork();

	if (child)
		return child;
	for (;;)
		fixture(FIXTURE_SLEEP, 10);
}

TEST(stat_counts_once_or_at_an_interval)
{
	pid_t sleeper = start_sleeping();
	char **lines = g_strsplit(run("kprofctl stat --json -e cs,timer -p %d -I 100ms -d 0.45", sleeper),
				  "\n", -1);
	struct json_object *second = json_tokener_parse(lines[1]);

	finish(sleeper, SIGKILL);
	EXPECT_EQ(6, g_strv_length(lines));
	EXPECT_NEAR(2e8, number(second, "/end_ns"), 5e6);
	EXPECT_NEAR(97, number(second, "/counts/0/count"), 5);
	EXPECT_NEAR(2.5e6, number(second, "/counts/1/count"), 1e6);

	EXPECT_CONTAINS("  all  page-faults", run("kprofctl stat true"));
	EXPECT_EQ(3, try_run("kprofctl stat sh -c 'exit 3'").status);
}

TEST_HARNESS_MAIN
