// SPDX-License-Identifier: GPL-2.0
/* Real counter overflows, on the emulated PMU of the arm64 guest. A cycle is an instruction. */
#include "lib/test.h"

static double weight_in(struct json_object *report, const char *name, const char *event)
{
	return number(function(report, name), keep(g_strdup_printf("/events/%s/self", event)));
}

static struct json_object *profile_split(const char *options, unsigned int rounds)
{
	start(options);
	fixture(FIXTURE_SPLIT, rounds);
	return stop_and_report();
}

TEST(samples_times_period_is_the_count)
{
	struct json_object *report = profile_split("-e cycles -c 49999", 5000);
	double counted = number(report, "/events/0/counted");

	EXPECT_GT(counted, 5e8);
	EXPECT_NEAR(counted, number(report, "/samples") * 49999, counted / 100);
	EXPECT_NEAR(3e8, weight_in(report, "fixture_share_60", "cycles"), 2.5e7);
	EXPECT_NEAR(5e7, weight_in(report, "fixture_share_10", "cycles"), 1e7);
}

/* Only the cycle counter overflows on time here, so it sets the pace for the other. */
TEST(two_events_give_two_columns)
{
	struct json_object *report = profile_split("-e cycles,instructions -c 99991", 5000);

	for (int i = 0; i < 2; i++) {
		const char *event = i ? "instructions" : "cycles";

		EXPECT_NEAR(3e8, weight_in(report, "fixture_share_60", event), 3e7);
		EXPECT_NEAR(1.5e8, weight_in(report, "fixture_share_30", event), 2e7);
	}
	EXPECT_CONTAINS("instructions:SELF%", run("kprofctl report"));
}

TEST(the_default_is_cycles_at_a_rate_with_real_periods)
{
	struct json_object *report = profile_split("", 5000);

	EXPECT_STREQ("cycles", text(report, "/events/0/name"));
	EXPECT_NEAR(3e8, weight_in(report, "fixture_share_60", "cycles"), 4e7);
	EXPECT_EQ(NULL, member(report, "/functions/0/self_ns"));
}

TEST(raw_codes_and_model_names)
{
	struct json_object *report = profile_split("-e r11 -c 99991", 1000);

	EXPECT_NEAR(6e7, weight_in(report, "fixture_share_60", "r11"), 1e7);
	/* libpfm4 knows no emulated CPU, so it is told which to assume. */
	setenv("LIBPFM_FORCE_PMU", "arm_ac57", 1);
	report = profile_split("-e CPU_CYCLES -c 99991", 1000);
	EXPECT_NEAR(6e7, weight_in(report, "fixture_share_60", "CPU_CYCLES"), 1e7);
	EXPECT_CONTAINS("arm_ac57", run("kprofctl list inst_retired"));
}

TEST(throttling_is_shown)
{
	const char *limit = "/proc/sys/kernel/perf_event_max_sample_rate";
	struct json_object *report;

	start("-e cycles -c 20000");
	write_file(limit, "5000");
	fixture(FIXTURE_SPLIT, 1000);
	report = stop_and_report();
	EXPECT_STREQ("5000\n", run("cat %s", limit));
	write_file(limit, "100000");

	EXPECT_GT(number(report, "/events/0/throttled"), 10);
	EXPECT_TRUE(has_note(report, "perf throttled cycles"));
	EXPECT_TRUE(has_note(report, "to 5000"));
}

TEST(stat_counts_cycles)
{
	struct json_object *counts = run_json("kprofctl stat --json -e cycles,instructions -- dd if=/dev/zero of=/dev/null bs=1 count=50000");

	EXPECT_GT(number(counts, "/counts/1/count"), 2e7);
	EXPECT_GE(number(counts, "/counts/0/count") * 1.01, number(counts, "/counts/1/count"));
}

TEST(the_exact_engine_is_refused)
{
	load_kprof();
	EXPECT_TRUE(is_refused("needs x86-64", "kprofctl start --hz 100001"));
}

TEST_HARNESS_MAIN
