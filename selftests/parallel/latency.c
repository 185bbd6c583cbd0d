// SPDX-License-Identifier: GPL-2.0
/* Durations of calls that return on another CPU. */
#include "lib/test.h"

TEST(calls_that_migrate_keep_their_duration)
{
	struct json_object *row;
	double elapsed;

	start("--latency fixture_migrant --only fixture_arrived");
	elapsed = now_ns();
	EXPECT_EQ(100, fixture(FIXTURE_MIGRATE, 100));
	elapsed = now_ns() - elapsed;
	stop_and_report();

	row = named(run_json("kprofctl report --view latency --json"), "/latency", "fixture_migrant");
	EXPECT_EXACTLY(100, number(row, "/calls"));
	EXPECT_GT(number(row, "/histogram/0/from_ns"), 0);
	EXPECT_LT(number(row, "/max_ns"), elapsed);
}

TEST_HARNESS_MAIN
