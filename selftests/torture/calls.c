// SPDX-License-Identifier: GPL-2.0
#include "lib/test.h"
#include "support/torture.h"

#define DEPTH	125

static void recurse(unsigned int times)
{
	while (times--)
		fixture(FIXTURE_RECURSE, DEPTH);
}

TEST(a_billion_hooked_calls)
{
	unsigned int times = scaled(1000000000 / DEPTH / 2);
	struct json_object *report;
	pid_t other;

	start("--hz 10M --only fixture_recurse");
	fixture(FIXTURE_INTERRUPTS, 1000000);
	other = fork();
	recurse(times);
	if (!other)
		_exit(0);
	EXPECT_EQ(0, finish(other, 0));
	fixture(FIXTURE_INTERRUPTS, 0);

	report = stop_and_report();
	EXPECT_EXACTLY(2.0 * times * DEPTH, number(function(report, "fixture_recurse"), "/calls"));
	EXPECT_EXACTLY(2.0 * times * DEPTH, number(report, "/calls/returns"));
	TH_LOG("%.0f calls", number(report, "/calls/entries"));
}

TEST_HARNESS_MAIN
