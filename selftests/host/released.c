// SPDX-License-Identifier: GPL-2.0
/* Profiles that released versions saved, in a guest. They must open, whole, for ever. */
#include "lib/slices.h"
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

TEST(version_1_allocations)
{
	struct json_object *report = report_of("v1-alloc.data", "alloc");

	EXPECT_EXACTLY(42, number(report, "/all_sites/tot_blocks_allocd"));
	EXPECT_EXACTLY(16, number(report, "/all_sites/end_blocks_live"));
	EXPECT_CONTAINS("n_tty_open<tty_ldisc_open<", stack_of(member(report, "/sites/0")));
	EXPECT_EXACTLY(8904, number(report, "/sites/0/max_bytes_live"));
	EXPECT_EXACTLY(24576, number(report, "/sites/0/tot_bytes_granted"));
	EXPECT_EXACTLY(2, number(report, "/sites/0/vmalloc_blocks"));
	EXPECT_NEAR(200e6, number(report, "/sites/0/avg_lifetime_ns"), 1e6);
}

TEST(version_1_timeline)
{
	GArray *writes;

	run("cp \"$SELFTESTS/profiles/v1-timeline.data\" kprof.data");
	writes = slices_of("vfs_write");
	ASSERT_EQ(11, writes->len);
	EXPECT_EQ(122, slice_at(writes, 0)->tid);
	EXPECT_EQ(13773, slice_at(writes, 0)->duration_ns);
	EXPECT_NEAR(7571, slice_at(writes, 0)->cpu_ns, 1);
	EXPECT_EQ(22813, slice_at(writes, 1)->start_ns - slice_at(writes, 0)->start_ns);
}

TEST_HARNESS_MAIN
