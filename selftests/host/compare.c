// SPDX-License-Identifier: GPL-2.0
/* diff and merge, across reboots, clocks and builds. */
#include "lib/synthetic.h"
#include "lib/test.h"

static struct kprof_profile *new_build(enum kprof_engine_id engine, const char *build_id)
{
	struct kprof_profile *profile = new_profile(engine);

	g_hash_table_insert(profile->build_ids, "kernel", (char *)build_id);
	add_root(profile, 0, KPROF_PATH_TASK, "task");
	return profile;
}

static void move_symbols(struct kprof_profile *profile, uint64_t distance)
{
	for (uint32_t id = 1; id < profile->symbols->len; id++)
		g_array_index(profile->symbols, struct kprof_symbol, id).address += distance;
}

/* The second is another build, on a machine whose clock runs twice as fast. */
static void save_two_builds(enum kprof_engine_id engine)
{
	struct kprof_profile *old = new_build(engine, "aa"), *new = new_build(engine, "bb");
	int64_t unit = engine == KPROF_ENGINE_EXACT ? 2 : 1;

	add_chain(old, 0, 1, "busier", 1000, 10);
	add_chain(old, 0, 1, "slower.isra.0", 500, 10);
	add_chain(old, 0, 1, "faster", 900, 1);
	add_chain(old, 0, 1, "removed", 70, 1);
	save(old, "old.data");
	new->capture.clock_khz *= 2;
	add_chain(new, 0, 1, "added", 30 * unit, 1);
	add_chain(new, 0, 1, "faster", 600 * unit, 2);
	add_chain(new, 0, 1, "slower.constprop.0", 400 * unit, 5);
	add_chain(new, 0, 1, "busier", 9000 * unit, 90);
	move_symbols(new, 0x1200040);
	save(new, "new.data");
}

TEST(diff_ranks_by_time_per_call)
{
	struct json_object *diff;

	save_two_builds(KPROF_ENGINE_EXACT);
	diff = run_json("kprofctl diff old.data new.data --json");
	EXPECT_STREQ("slower 150|added 30|busier 0|removed -70|faster -1200|",
		     table_of(diff, "/functions", "/name /cost_ns"));
	EXPECT_EXACTLY(80, number(diff, "/functions/0/new/per_call_ns"));
	EXPECT_EQ(NULL, member(function(diff, "added"), "/old"));
	EXPECT_CONTAINS("+150 ns +60.0% 500 ns 400 ns 10 50.0 ns 5 80.0 ns kernel slower\n-1.20 us -66.7% ",
			squeezed(run("kprofctl diff old.data new.data --threshold 1")));
}

TEST(diff_of_samples_ranks_by_weight)
{
	struct kprof_profile *cycles = new_build(KPROF_ENGINE_SAMPLE, "aa");

	save_two_builds(KPROF_ENGINE_SAMPLE);
	EXPECT_STREQ("busier 8000|added 30|",
		     table_of(run_json("kprofctl diff old.data new.data --json --top 2"), "/functions",
			      "/name /cost_ns"));
	cycles->event_names[0] = "cycles";
	cycles->capture.events[0].type = 0;
	save(cycles, "cycles.data");
	EXPECT_TRUE(is_refused("cannot compare timer", "kprofctl diff old.data cycles.data"));
	EXPECT_TRUE(is_refused("two files", "kprofctl diff old.data"));
	EXPECT_TRUE(is_refused("different events", "kprofctl merge -o no.data old.data cycles.data"));
	save(new_build(KPROF_ENGINE_EXACT, "aa"), "exact.data");
	EXPECT_TRUE(is_refused("different engines", "kprofctl merge -o no.data old.data exact.data"));
	EXPECT_TRUE(is_refused("cut short", "head -c -1 old.data | kprofctl merge -o no.data old.data -"));
	EXPECT_STREQ("", run("find . -name 'no.data*'"));
}

TEST(merge_joins_builds_by_name_and_converts_clocks)
{
	struct json_object *sum;

	save_two_builds(KPROF_ENGINE_EXACT);
	sum = run_json("kprofctl merge -o sum.data old.data new.data && kprofctl report sum.data --json --top 2");
	EXPECT_STREQ("busier 10000 100|faster 1500 3|", table_of(sum, "/functions", "/name /self_ns /calls"));
	EXPECT_STREQ("mixed", text(sum, "/build_ids/kernel"));
	EXPECT_EXACTLY(2e9, number(sum, "/duration_ns"));
}

TEST(merge_keeps_namesakes_apart_across_reboots)
{
	for (int boot = 0; boot < 2; boot++) {
		struct kprof_profile *profile = new_build(KPROF_ENGINE_EXACT, "aa");
		struct kprof_cpu_profile *cpu = kprof_profile_cpu(profile, 0);

		add_path(cpu, 1, KPROF_PATH_CALL, add_symbol(profile, "kernel", "show"), 100, 1);
		add_path(cpu, 1, KPROF_PATH_CALL, add_symbol(profile, "kernel", "show"), 7, 1);
		move_symbols(profile, boot * 0x200000);
		profile->host = boot ? "b" : "a";
		save(profile, "boot.data");
	}
	run("kprofctl merge boot.data.old boot.data");
	EXPECT_STREQ("show 200|show 14|",
		     table_of(run_json("kprofctl report --json"), "/functions", "/name /self_ns"));
	EXPECT_STREQ("a,b", text(run_json("kprofctl report --json"), "/host"));
}

static double figure(struct json_object *report, const char *name, const char *key)
{
	return find_function(report, name) ? number(function(report, name), key) : 0;
}

TEST(the_report_of_a_sum_is_the_sum_of_the_reports)
{
	for (uint32_t seed = 0; seed < 4; seed++) {
		GRand *random = keep(g_rand_new_with_seed(seed));
		struct json_object *parts[2], *sum;

		for (int i = 0; i < 2; i++) {
			struct kprof_profile *profile = new_profile(seed % 2);

			grow_at_random(profile, random, 200 + 100 * i);
			save(profile, "part.data");
			parts[i] = run_json("kprofctl report --json part.data");
		}
		sum = run_json("kprofctl merge part.data part.data.old part.data && kprofctl report --json");
		EXPECT_GE(json_object_array_length(member(sum, "/functions")), 8);
		for (struct json_object **row = elements(sum, "/functions"); *row; row++)
			for (const char *const *key = (const char *[]){ "/self_ns", "/total_ns", NULL };
			     *key; key++)
				EXPECT_EXACTLY(figure(parts[0], text(*row, "/name"), *key) +
					       2 * figure(parts[1], text(*row, "/name"), *key),
					       number(*row, *key));
	}
}

TEST_HARNESS_MAIN
