// SPDX-License-Identifier: GPL-2.0
/* The fixture's known tree, through the module and out of each report. */
#include <signal.h>

#include "lib/test.h"

TEST(the_ladder_is_right_in_every_view)
{
	struct json_object *report;

	start("--hz 10M --only 'fixture_*'");
	fixture(FIXTURE_LADDER_IRQS_OFF, 100);
	stop_and_report();

	report = run_json("kprofctl report --json --focus kprof_fixture:fixture_ladder");
	EXPECT_STREQ("0 fixture_ladder 100|1 fixture_100000 100|1 fixture_10000 100|1 fixture_1000 100|1 fixture_parent 100|2 fixture_child 200|",
		     table_of(report, "/branches", "/depth /name /calls"));
	EXPECT_NEAR(80000, number(report, "/branches/4/total_ns"), 2000);

	report = run_json("kprofctl report --json --view fractal --focus fixture_child --order callee --depth 3");
	EXPECT_STREQ("fixture_child|fixture_parent|fixture_ladder|", table_of(report, "/branches", "/name"));
	EXPECT_EXACTLY(100, number(report, "/branches/2/percent"));

	report = run_json("kprofctl report --json --view chains --order callee");
	EXPECT_STREQ("fixture_100000", text(report, "/chains/0/stack/0"));
	EXPECT_NEAR(89.3, number(report, "/chains/0/percent"), 0.3);

	report = named(run_json("kprofctl report --json --view gprof"), "/entries", "fixture_child");
	EXPECT_STREQ("fixture_parent 200|", table_of(report, "/callers", "/name /calls"));
	EXPECT_NEAR(60000, number(report, "/callers/0/self_ns"), 1500);

	report = run_json("kprofctl report --json --view images --image kprof_fixture");
	EXPECT_STREQ("kprof_fixture|", table_of(report, "/images", "/name"));

	/* Its two call sites. */
	report = run_json("kprofctl report --json --format pnd --function fixture_child");
	EXPECT_CONTAINS("from fixture_parent+", text(report, "/rows/0/details/1/n"));
	EXPECT_NEAR(50, number(report, "/rows/0/details/1/events/time/p"), 2);
}

TEST(annotate_finds_the_hot_loop)
{
	struct json_object *listing;
	const char *line;

	start("--hz 50k");
	fixture(FIXTURE_SPLIT, 300);
	stop_and_report();

	/* With no file at all, the code comes from the running kernel. */
	listing = run_json("kprofctl annotate --json fixture_share_60");
	EXPECT_STREQ("/proc/kcore", text(listing, "/annotations/0/code_file"));
	EXPECT_CONTAINS("|decq ", table_of(listing, "/annotations/0/instructions", "/text"));

	run("mkdir -p tree && zstd -qf1 -o tree/kprof_fixture.ko.zst \"$MODULES/selftests/fixture/kprof_fixture.ko\"");
	line = run("cd \"$MODULES/selftests/fixture\" && grep -nh 'volatile(SPIN_LOOP\\|LEAF(fixture_share_60' internal.h timed.c | cut -d: -f1 | xargs printf '%%s %%s|'");
	listing = run_json("kprofctl annotate --json fixture_share_60 --debug-dir tree");
	listing = member(listing, "/annotations/0/lines/0");
	EXPECT_STREQ(line, keep(g_strconcat(text(listing, "/line"), " ",
					    text(listing, "/inlined_at/0/line"), "|", NULL)));
	EXPECT_STREQ("spin", text(listing, "/function"));
	EXPECT_GT(number(listing, "/percent"), 99);
}

TEST(latency_includes_sleep_and_leaves_out_the_hook)
{
	struct json_object *report, *row;
	pid_t blocked;

	load_kprof();
	EXPECT_TRUE(is_refused("needs the exact engine", "kprofctl start --hz 1k --latency vfs_read"));
	EXPECT_TRUE(is_refused("--latency 'no_such': matches no", "kprofctl start --latency no_such"));
	EXPECT_TRUE(is_refused("matches no function", "kprofctl start --latency absent:vfs_read"));
	start("--latency 'fixture_[spt]*,fixture_block_inner' --only fixture_child,fixture_ladder");
	blocked = fixture_in_child("blocked", FIXTURE_BLOCK, 0);
	fixture(FIXTURE_SLEEP, 20);
	fixture(FIXTURE_LADDER_IRQS_OFF, 200);
	fixture(FIXTURE_TAIL_CALLS, 50);
	finish(blocked, SIGKILL);
	blocked = fixture_in_child("blocked", FIXTURE_BLOCK, 0);
	fixture(FIXTURE_SLEEP, 10);
	stop_and_report();
	finish(blocked, SIGKILL);
	report = run_json("kprofctl report --view latency --json");

	row = named(report, "/latency", "fixture_sleeper");
	EXPECT_STREQ("fixture_run_context 30|", table_of(row, "/callers", "/name /calls"));
	EXPECT_NEAR(1020000, number(row, "/p50_ns"), 35000);
	EXPECT_NEAR(20000, per_call(report, "fixture_sleeper", "/self_ns"), 10000);

	/* With the hooks of its two callees it takes over 1,100. */
	row = named(report, "/latency", "fixture_parent");
	EXPECT_STREQ("fixture_ladder 200|", table_of(row, "/callers", "/name /calls"));
	EXPECT_NEAR(800, number(row, "/p50_ns"), 100);
	EXPECT_NEAR(800, number(row, "/p99_ns"), 100);

	row = named(report, "/latency", "fixture_tail_c");
	EXPECT_STREQ("fixture_tail_b 50|", table_of(row, "/callers", "/name /calls"));
	EXPECT_NEAR(400, number(row, "/p50_ns"), 100);

	row = named(report, "/latency", "fixture_block_inner");
	EXPECT_GT(number(row, "/max_ns"), 20e6);
	EXPECT_EXACTLY(1, number(row, "/unmeasured"));
}

TEST_HARNESS_MAIN
