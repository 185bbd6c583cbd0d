// SPDX-License-Identifier: GPL-2.0
/* The latency view's arithmetic, and its buckets through files, filters and merge. */
#include "lib/synthetic.h"
#include "lib/test.h"

#define MARKS "/name /calls /p50_ns /p99_ns /max_ns"

static void add_bucket(struct kprof_profile *profile, uint32_t call, uint32_t bucket,
		       int64_t longest_ns, uint64_t count)
{
	struct kprof_cpu_profile *cpu = kprof_profile_cpu(profile, 0);
	uint32_t id = add_path(cpu, call, KPROF_PATH_LATENCY, 0, longest_ns, count);

	g_array_index(cpu->paths, struct kprof_path_row, id).code.offset = bucket;
}

TEST(percentiles_by_caller)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t read = add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_TASK, "cat"),
				  "read wait", 500, 100);
	uint32_t sync = add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_TASK, "db"),
				  "sync wait", 300, 3);
	struct json_object *report;

	save(profile, "kprof.data");
	EXPECT_TRUE(is_refused("need --latency", "kprofctl report --view latency"));
	add_bucket(profile, read, 3, 4000, 1);
	add_bucket(profile, read, 1, 1023, 50);
	add_bucket(profile, read, 2, 1024, 49);
	add_bucket(profile, sync, 4, 9000, 2);
	save(profile, "kprof.data");

	report = run_json("kprofctl report --view latency --json");
	EXPECT_STREQ("wait 102 1024 9000 9000 1|", table_of(report, "/latency", MARKS " /unmeasured"));
	EXPECT_STREQ("read 100 1023 1024 4000|sync 2 9000 9000 9000|",
		     table_of(report, "/latency/0/callers", MARKS));
	EXPECT_STREQ("512 50|1024 49|2048 1|4096 0|8192 2|",
		     table_of(report, "/latency/0/histogram", "/from_ns /calls"));
	/* Durations are no CPU time. */
	EXPECT_STREQ("wait 800 103|read 500 0|sync 300 0|",
		     table_of(report, "/functions", "/name /total_ns /calls"));
	EXPECT_CONTAINS("[all]\n100 1.02 us 1.02 us 4.00 us read\n",
			squeezed(run("kprofctl report --view latency")));

	report = run_json("kprofctl merge kprof.data kprof.data && kprofctl report --view latency --json --task db");
	EXPECT_STREQ("wait 4 9000 9000 9000|", table_of(report, "/latency", MARKS));
}

TEST_HARNESS_MAIN
