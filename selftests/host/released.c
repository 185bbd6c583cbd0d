// SPDX-License-Identifier: GPL-2.0
/* Profiles that released versions saved, of dd in a guest. They must open, whole, for ever. */
#include "lib/test.h"

static struct json_object *report_of(const char *file, const char *view)
{
	return run_json("kprofctl report --json --view %s \"$SELFTESTS/profiles/%s\"", view, file);
}

TEST(version_1_exact)
{
	struct json_object *report = report_of("v1-exact.data", "latency");

	EXPECT_TRUE(is_accounted_for(report));
	EXPECT_EXACTLY(29855, number(report, "/samples"));
	EXPECT_EXACTLY(1004, number(function(report, "ksys_read"), "/calls"));
	EXPECT_EXACTLY(264084, number(function(report, "ksys_read"), "/self_ns"));
	EXPECT_EXACTLY(571794, number(function(report, "ksys_read"), "/total_ns"));
	EXPECT_EXACTLY(316, number(report, "/latency/0/p50_ns"));
}

TEST(version_1_sampled)
{
	struct json_object *report = report_of("v1-sample.data", "samples");

	EXPECT_TRUE(is_accounted_for(report));
	EXPECT_EXACTLY(141, number(report, "/samples"));
	EXPECT_STREQ("page-faults", text(report, "/events/1/name"));
	EXPECT_EXACTLY(354393165, number(function(report, "vfs_read"), "/total_ns"));
	EXPECT_EQ(146, g_strv_length((char **)elements(report, "/timeline")));
	EXPECT_EXACTLY(10023661263, number(report, "/timeline/40/time_ns"));
	EXPECT_STREQ("rw_verify_area+0x5", text(report, "/timeline/40/pc"));
	EXPECT_STREQ("rw_verify_area<vfs_read<ksys_read<do_syscall_64<entry_SYSCALL_64_after_hwframe<",
		     stack_of(member(report, "/timeline/40")));
}

TEST_HARNESS_MAIN
