// SPDX-License-Identifier: GPL-2.0
/* What a report says about itself, and what it keeps when the capture falls short. */
#include "lib/test.h"

#define RATE_LIMIT "/proc/sys/kernel/perf_event_max_sample_rate"

TEST(each_view_opens_with_rates_and_counts)
{
	static const char *const views[] = {
		"flat", "images", "graph", "fractal", "chains", "gprof", "samples",
	};
	const char *samples, *line;

	start("-e timer --hz 10");
	sleep(1);
	samples = text(stop_and_report(), "/samples");
	line = keep(g_strdup_printf("\\A# sampler on timer at 10 Hz .* on 1 CPU; %s timer samples .[0-9.]+ Hz achieved. = %s kept [+] 0 lost\n",
				    samples, samples));

	for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
		const char *report = run("kprofctl report --view %s | tr -d ,", views[i]);

		EXPECT_TRUE(g_regex_match_simple(line, report, 0, 0)) TH_LOG("%s", report);
	}
}

TEST(idle_is_stated_apart_and_too_few_samples_are_noted)
{
	struct json_object *report;

	start("-e timer --hz 100");
	sleep(3);
	report = stop_and_report();

	EXPECT_GT(number(report, "/domains/idle/ns"), 2.5e9);
	EXPECT_EQ(NULL, find_function(report, "do_idle"));
	EXPECT_STREQ("1\n", run("kprofctl report | grep -c '^ *[0-9.]*%% .* idle *$'"));
	EXPECT_TRUE(has_note(report, "too few to rank by"));

	report = run_json("kprofctl report --json --idle");
	EXPECT_GT(number(function(report, "do_idle"), "/total_ns"), 2.5e9);
	EXPECT_FALSE(has_note(report, "too few to rank by"));
}

TEST(the_timer_neither_obeys_nor_changes_the_rate_limit)
{
	const char *usual = run("cat " RATE_LIMIT);
	struct json_object *report;

	write_file(RATE_LIMIT, "1000");
	start("-e timer --hz 20k");
	fixture(FIXTURE_SPLIT, 500);
	report = stop_and_report();
	EXPECT_STREQ("1000\n", run("cat " RATE_LIMIT));
	write_file(RATE_LIMIT, usual);

	EXPECT_NEAR(20000, number(report, "/events/0/achieved_hz"), 1000);
}

TEST(samples_that_find_the_tree_full_keep_their_function)
{
	struct json_object *report;

	start("-e timer --hz 50k --max-paths 256");
	fixture(FIXTURE_RECURSE_AND_SPIN, 300);
	fixture(FIXTURE_SPLIT, 500);
	report = stop_and_report();

	EXPECT_GT(number(report, "/cut"), 2000);
	EXPECT_TRUE(has_note(report, "found the tree full"));
	EXPECT_EXACTLY(0, number(report, "/lost"));
	EXPECT_NEAR(2, number(function(report, "fixture_share_60"), "/self_ns") /
		       number(function(report, "fixture_share_30"), "/self_ns"), 0.5);
}

TEST_HARNESS_MAIN
