// SPDX-License-Identifier: GPL-2.0
/* What record --every does without the module: cutting a profile, and keeping a directory. */
#include "file/spool.h"
#include "lib/synthetic.h"
#include "lib/test.h"
#include "model/fields.h"
#include "model/interval.h"

static const char *report_on(const char *path)
{
	return table_of(run_json("kprofctl report --json --sort name %s", path), "/functions",
			"/name /image /self_ns /total_ns");
}

TEST(random_intervals_sum_to_the_whole)
{
	for (uint32_t seed = 0; seed < 4; seed++) {
		struct kprof_profile *whole = new_profile(seed % 2), *mark = keep(kprof_profile_new());
		GRand *random = keep(g_rand_new_with_seed(seed));

		for (char name[] = "0.part"; *name < '5'; ++*name) {
			grow_at_random(whole, random, 200);
			save(keep(kprof_interval_new(whole, mark)), name);
			kprof_interval_mark(mark, whole);
		}
		save(whole, "whole");
		run("kprofctl merge -o sum *.part");
		ASSERT_GT(strlen(report_on("whole")), 500);
		EXPECT_STREQ(report_on("whole"), report_on("sum"));
	}
}

TEST(an_interval_has_only_what_it_used)
{
	struct kprof_profile *whole = new_profile(KPROF_ENGINE_SAMPLE), *interval;
	struct kprof_profile *mark = keep(kprof_profile_new());
	uint32_t root = add_root(whole, 0, KPROF_PATH_TASK, "dd"), again;

	add_chain(whole, 0, root, "write ext4:ext4_write", 500, 5);
	again = add_chain(whole, 0, root, "read xfs:xfs_read", 300, 3);
	g_hash_table_insert(whole->build_ids, "ext4", "e4");
	g_hash_table_insert(whole->build_ids, "xfs", "f5");
	kprof_interval_mark(mark, whole);
	*kprof_cpu_weight(kprof_profile_cpu(whole, 0), again) = (struct kprof_weight_row){ 400, 4 };
	whole->capture.duration_ns += 7;

	interval = keep(kprof_interval_new(whole, mark));
	EXPECT_EQ(3, interval->symbols->len);
	EXPECT_EQ(4, kprof_profile_cpu(interval, 0)->paths->len);
	EXPECT_EQ(1, g_hash_table_size(interval->build_ids));
	EXPECT_EQ(7, interval->capture.duration_ns);
	save(interval, "interval");
	EXPECT_STREQ("read kernel 0 100|xfs_read xfs 100 100|", report_on("interval"));
}

static size_t bytes_of(const struct kprof_field *field)
{
	size_t bytes = 0;

	for (; field->key; field++)
		bytes += field->size;
	return bytes;
}

TEST(every_counter_is_in_the_table)
{
	EXPECT_EQ(sizeof(struct kprof_cpu_row),
		  bytes_of(kprof_cpu_fields) + KPROF_MAX_EVENTS * bytes_of(kprof_event_count_fields));
}

TEST(running_counts_are_the_intervals_and_levels_stand)
{
	struct kprof_profile *whole = new_profile(KPROF_ENGINE_SAMPLE), *mark = keep(kprof_profile_new());
	struct kprof_cpu_row *now = &kprof_profile_cpu(whole, 0)->counts, counts;

	*now = (struct kprof_cpu_row){ .memory_bytes = 10, .calls.open = 2, .events[0].produced = 5 };
	kprof_interval_mark(mark, whole);
	*now = (struct kprof_cpu_row){ .memory_bytes = 30, .calls.open = -1, .events[0].produced = 9 };
	now->error = ENOMEM;
	kprof_profile_cpu(whole, 1)->counts.error = ENOENT;
	kprof_profile_cpu(whole, 1)->counts.events[0].produced = 100;

	counts = kprof_profile_counts(keep(kprof_interval_new(whole, mark)));
	EXPECT_EQ(30, counts.memory_bytes);
	EXPECT_EQ(-3, counts.calls.open);
	EXPECT_EQ(104, counts.events[0].produced);
	EXPECT_EQ(ENOMEM, counts.error);
}

TEST(only_the_oldest_of_its_own_files_are_removed)
{
	struct kprof_spool *spool;

	run("mkdir spool && cd spool && truncate -s 1000 kprof.data $(seq -f kprof-2020010%%gT000000.000Z.data 3)");
	spool = keep(kprof_spool_open("spool", 3000, NULL));
	run("rm spool/kprof-20200101* && truncate -s 2000 spool/new");
	kprof_spool_add(spool, "spool/new");
	EXPECT_STREQ("kprof-20200103T000000.000Z.data\nkprof.data\nnew\n", run("LC_ALL=C ls spool"));
	EXPECT_EQ(1, spool->removed);

	run("truncate -s 9000 spool/large");
	kprof_spool_add(spool, "spool/large");
	EXPECT_STREQ("kprof.data\nlarge\n", run("ls spool"));
}

TEST(names_rise_however_quickly_they_are_asked_for)
{
	struct kprof_spool *spool = keep(kprof_spool_open("names", 3000, NULL));
	const char *previous = "";

	for (int i = 0; i < 100; i++) {
		const char *path = keep(kprof_spool_path(spool, "data"));

		ASSERT_GT(strcmp(path, previous), 0);
		previous = path;
	}
}

TEST(options_that_do_not_go_together)
{
	EXPECT_TRUE(is_refused("--to needs --every", "kprofctl record --to pprof"));
	EXPECT_TRUE(is_refused("--keep needs --every", "kprofctl record --keep 1G"));
	EXPECT_TRUE(is_refused("does not take --buffer", "kprofctl record --every 1 --buffer 1M"));
	EXPECT_TRUE(is_refused("does not take --timeline", "kprofctl record --every 1 --timeline"));
	EXPECT_TRUE(is_refused("not one of: data, pprof", "kprofctl record --every 1 --to flame"));
	EXPECT_TRUE(is_refused("--every '1ms' is out of range", "kprofctl record --every 1ms"));
}

TEST_HARNESS_MAIN
