// SPDX-License-Identifier: GPL-2.0
/* Blocks that one CPU allocates and the other frees. */
#include "lib/allocations.h"
#include "lib/test.h"

static pid_t trade_on(int cpu)
{
	return run_in_background("taskset -c %d sh -c 'echo %d 100000 >" ALLOCATIONS_PARAMETER "'",
				 cpu, PATTERN_TRADE);
}

static struct json_object *trade(const char *options)
{
	pid_t first;

	load_allocations();
	start(options);
	first = trade_on(0);
	if (finish(trade_on(1), 0) || finish(first, 0))
		fail("a trader failed");
	allocate(PATTERN_RELEASE, 0);
	stop_and_report();
	return member(report_sites("--function alloc_traded"), "/sites/0");
}

TEST(two_cpus_share_a_site)
{
	struct json_object *site = trade("--alloc");

	EXPECT_EXACTLY(200000, number(site, "/tot_blocks_allocd"));
	EXPECT_EXACTLY(200000, number(site, "/deaths"));
	/* The 64 that are on offer, and one in the hands of each trader. */
	EXPECT_NEAR(65.5, number(site, "/max_blocks_live"), 0.5);
}

TEST(frees_are_seen_on_cpus_outside_the_capture)
{
	struct json_object *site = trade("--alloc -C 1");

	EXPECT_EXACTLY(100000, number(site, "/tot_blocks_allocd"));
	EXPECT_EXACTLY(0, number(site, "/end_bytes_live"));
}

TEST_HARNESS_MAIN
