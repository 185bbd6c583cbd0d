// SPDX-License-Identifier: GPL-2.0
/* Every view of the same small profiles, and their agreement on random ones. */
#include "lib/synthetic.h"
#include "lib/test.h"

#define TREE "/depth /name /total_ns"

/* 1,000 ns in all. */
static void save_example(enum kprof_engine_id engine)
{
	struct kprof_profile *profile = new_profile(engine);
	uint32_t cat = add_root(profile, 0, KPROF_PATH_TASK, "cat");
	uint32_t dd = add_root(profile, 2, KPROF_PATH_TASK, "a_long_program_");

	add_chain(profile, 0, cat, "sys", 50, 5);
	add_chain(profile, 0, cat, "sys read", 100, 4);
	add_chain(profile, 0, cat, "sys read copy", 300, 1);
	add_chain(profile, 2, dd, "sys write", 50, 1);
	add_chain(profile, 2, dd, "sys write copy", 96, 3);
	add_chain(profile, 2, dd, "sys write tiny.isra.0", 4, 1);
	add_chain(profile, 2, dd, "sys write my_fs:walk", 100, 1);
	add_chain(profile, 2, dd, "sys write my_fs:walk my_fs:walk my_fs:copy", 200, 2);
	add_chain(profile, 2, add_root(profile, 2, KPROF_PATH_HARDIRQ, NULL), "tick", 100, 1);
	add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_IDLE, NULL), "halt", 9000, 1);
	save(profile, "kprof.data");
}

static const char *listed(const char *options, const char *path, const char *keys)
{
	return table_of(run_json("kprofctl report --json %s", options), path, keys);
}

TEST(the_worked_example_of_the_columns)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "task");

	add_chain(profile, 0, root, "A+2", 45000, 45);
	add_chain(profile, 0, root, "B A+1", 10000, 10);
	add_chain(profile, 0, root, "A+1", 5000, 5);
	add_chain(profile, 0, root, "B+1", 10000, 10);
	add_chain(profile, 0, root, "B+2", 30000, 30);
	save(profile, "kprof.data");

	EXPECT_STREQ("vma samples cum.samples % cum.% %all cum.%all symbol image\n"
		     "ffffffff81000100 60 60 60 60 60 60 A kernel\n"
		     "ffffffff81000101 15 15 25 25 15 15\n"
		     "ffffffff81000102 45 60 75 100 45 60\n"
		     "ffffffff81000200 40 100 40 100 40 100 B kernel\n"
		     "ffffffff81000201 10 10 25 25 10 70\n"
		     "ffffffff81000202 30 40 75 100 30 100\n",
		     squeezed(run("kprofctl report --format dhIQqPpSsnvv | grep -v '^#'")));
	EXPECT_STREQ("10 25 70|30 75 100|", listed("--format spQd", "/rows/1/details",
						   "/events/timer/s /events/timer/p /events/timer/Q"));
	EXPECT_STREQ("100 100 kernel kernel\n60 60 A kernel\n40 40 B kernel\n",
		     squeezed(run("kprofctl report --view images --format spnId | grep -v '^#'")));
	EXPECT_STREQ("A 60|B 40|", listed("--view graph --order callee --depth 1", "/branches",
					  "/name /samples"));
	EXPECT_CONTAINS("\n60.0 0.000 0.000 0 100.00% A [1]\n40.0 0.000 0.000 0 80.00% B [2]\n",
			squeezed(run("kprofctl report --view gprof")));
}

TEST(each_event_has_its_own_columns)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "task");
	uint32_t fast = add_chain(profile, 0, root, "fast", 1000, 1);

	profile->capture.event_count = 1;
	profile->capture.events[0].type = 0;
	profile->event_names[0] = "misses";
	add_chain(profile, 0, root, "slow", 3000, 1);
	add_path(kprof_profile_cpu(profile, 0), fast, KPROF_PATH_SAMPLE, 1, 700, 7);
	save(profile, "kprof.data");

	EXPECT_STREQ("time:samples time:% misses:samples misses:% symbol\n"
		     "10 25 7 100 fast\n7 100\n30 75 0 0 slow\n",
		     squeezed(run("kprofctl report -e misses --format hspnd | grep -v '^#'")));
	/* The sample is in its call, and is no recursion of it. */
	EXPECT_STREQ("fast 700|", listed("-e misses --view graph", "/branches", "/name /self"));
	EXPECT_TRUE(is_refused("it has: time, misses", "kprofctl report -e cycles"));
}

TEST(bad_letters_print_the_table)
{
	static const char *const options[] = {
		"--format sx", "--format hd", "--format ''", "--view images --format sq",
		"--view images --format Q",
	};

	save_example(KPROF_ENGINE_SAMPLE);
	for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
		struct outcome outcome = try_run("kprofctl report %s", options[i]);

		EXPECT_EQ(2, outcome.status);
		EXPECT_STREQ("", outcome.out);
		EXPECT_CONTAINS("  P  running sum of p\n", outcome.err);
		EXPECT_CONTAINS("kprofctl: --format '", outcome.err);
	}
}

TEST(trees_in_both_orders)
{
	for (unsigned int engine = 0; engine < 2; engine++) {
		save_example(engine);
		EXPECT_STREQ("0 sys 900|1 write 450|2 walk 300|3 walk 200|4 copy 200|2 copy 96|1 read 400|2 copy 300|0 [hardirq] 100|1 tick 100|",
			     listed("--view graph", "/branches", TREE));
		EXPECT_STREQ("0 copy 396|1 read 300|2 sys 300|",
			     listed("--view graph --order callee --threshold 25%", "/branches", TREE));
		EXPECT_STREQ("0 walk 300 100|1 walk 200 0|",
			     listed("--focus walk --depth 2", "/branches", TREE " /self_ns"));
		EXPECT_STREQ("0 walk 300|1 write 300|2 sys 300|",
			     listed("--focus my-fs.ko:walk --order callee", "/branches", TREE));
		/* The parent's own weight is no part of its level. */
		EXPECT_STREQ("write 45|walk 75|copy 24|[...] 1|",
			     listed("--view fractal --focus write --depth 2 --threshold 2", "/branches",
				    "/name /percent"));
		EXPECT_STREQ("30 [ \"copy\", \"read\", \"sys\" ]|",
			     listed("--view chains --order callee --top 1", "/chains", "/percent /stack"));
		EXPECT_STREQ("450 write|400 read|", listed("--view chains --depth 2 --threshold 20",
							   "/chains", "/self_ns /stack/1"));
	}
	EXPECT_CONTAINS("  sys\n"
			"45.00%  450 ns  50.0 ns      1  |-write\n"
			"30.00%  300 ns   100 ns      1  | `-walk [my_fs]\n"
			"40.00%  400 ns   100 ns      4  `-read\n"
			"30.00%  300 ns   300 ns      1    `-copy\n",
			run("kprofctl report --view graph --threshold 25"));
}

TEST(rows_are_filtered_sorted_and_grouped)
{
	const char *rows = "/name /self_ns";

	save_example(KPROF_ENGINE_EXACT);
	EXPECT_STREQ("kernel 700|my_fs 300|", listed("--view images", "/images", rows));
	EXPECT_STREQ("copy 200|walk 100|", listed("--image my_fs", "/functions", rows));
	EXPECT_STREQ("copy 300|read 100|sys 50|", listed("--task cat", "/functions", rows));
	EXPECT_STREQ("tick 100|", listed("-C 1-2 --context HardIRQ", "/functions", rows));
	EXPECT_STREQ("halt 9000|", listed("--context idle", "/functions", rows));
	EXPECT_STREQ("copy 200|", listed("--task a_long_program_name --top 1", "/functions", rows));
	EXPECT_STREQ("copy 396|copy 200|", listed("--function copy", "/functions", rows));
	EXPECT_STREQ("copy 396|tiny.isra.0 4|", listed("--function 'vmlinux:copy, tiny'", "/functions", rows));
	EXPECT_STREQ("copy 200|", listed("--threshold 15 --exclude kernel:*", "/functions", rows));
	EXPECT_STREQ("sys|write|", listed("--sort total --top 2", "/functions", "/name"));
	EXPECT_STREQ("write|walk|", listed("--sort name --reverse --top 2", "/functions", "/name"));
	EXPECT_STREQ("a_long_program_ 450|cat 450|[hardirq] 100|", listed("--group-by task", "/groups", rows));
	EXPECT_STREQ("2 550|0 450|", listed("--group-by cpu", "/groups", rows));
	EXPECT_STREQ("task 900|hardirq 100|", listed("--group-by context", "/groups", rows));
	EXPECT_STREQ("copy 200|walk 100|", listed("--group-by image", "/groups/1/functions", rows));
	EXPECT_CONTAINS("the filters keep 45.00%", run("kprofctl report --task cat"));

	EXPECT_TRUE(is_refused("the nearest that would: cat", "kprofctl report --task bat"));
	EXPECT_TRUE(is_refused("the nearest are write", "kprofctl report --focus wirte"));
	EXPECT_TRUE(is_refused("not a percentage", "kprofctl report --threshold 101"));
	EXPECT_TRUE(is_refused("is not one of: task", "kprofctl report --context nmi"));
	EXPECT_TRUE(is_refused("does not take --depth", "kprofctl report --view flat --depth 2"));
}

TEST(each_group_has_the_keys_of_its_view)
{
	save_example(KPROF_ENGINE_EXACT);
	EXPECT_STREQ("2 write 450|0 read 400|",
		     listed("--view graph --group-by cpu", "/groups",
			    "/name /branches/1/name /branches/1/total_ns"));
}

TEST(gprof_gives_callers_their_measured_time)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "task");
	uint32_t top = add_chain(profile, 0, root, "top", 100000, 0);
	uint32_t odd = add_chain(profile, 0, add_chain(profile, 0, top, "even", 20000, 1), "odd", 30000, 2);
	uint32_t even = add_chain(profile, 0, odd, "even", 40000, 3);
	const char *page;

	add_chain(profile, 0, even, "leaf", 9000, 1);
	add_chain(profile, 0, add_chain(profile, 0, top, "leaf", 600, 9), "leaf", 400, 5);
	save(profile, "kprof.data");

	page = squeezed(run("kprofctl report --view gprof"));
	EXPECT_CONTAINS("\n[2] 49.5 0.000090 0.000009 1+5 <cycle 1 as a whole> [2]\n"
			"0.000060 0.000039 4 even <cycle 1> [3]\n"
			"0.000030 0.000049 2 odd <cycle 1> [4]\n-", page);
	/* gprof would give top nine tenths of leaf's time. */
	EXPECT_CONTAINS("-\n5 leaf [5]\n"
			"0.000001 0.000000 9/10 top [1]\n"
			"0.000009 0.000000 1/10 even <cycle 1> [3]\n"
			"[5] 5.0 0.000010 0.000000 10+5 leaf [5]\n", page);
	EXPECT_CONTAINS("ns/call ns/call name\n50.0 0.000100 0.000100 0 50.00% top [1]\n"
			"30.0 0.000160 0.000060 4 15000 24750 even <cycle 1> [3]\n", page);
	EXPECT_CONTAINS("name\n\n[3] even [4] odd [2] <cycle 1 as a whole>\n[5] leaf [1] top\n", page);
	EXPECT_CONTAINS(" 10 1000000 1000000 leaf", squeezed(run("kprofctl report --view gprof --units ps")));

	for (const uint32_t *hz = (uint32_t[]){ 9999, 10000, 9999999, 10000000, 0 }; *hz; hz++) {
		profile->capture.hz = *hz;
		save(profile, "kprof.data");
		EXPECT_CONTAINS(*hz == 9999 ? "ms/call" : *hz == 10000000 ? "ns/call" : "us/call",
				run("kprofctl report --view gprof"));
	}
}

/* Over the elements that have this name, and this depth; either may be left open. */
static double sum(struct json_object *object, const char *path, const char *key, const char *name,
		  int depth)
{
	double total = 0;

	for (struct json_object **row = elements(object, path); *row; row++)
		if ((!name || !strcmp(text(*row, "/name"), name)) &&
		    (depth < 0 || number(*row, "/depth") == depth))
			total += number(*row, key);
	return total;
}

static struct json_object *view(const char *options)
{
	return run_json("kprofctl report --json --view %s", options);
}

TEST(all_views_agree)
{
	for (uint32_t seed = 0; seed < 6; seed++) {
		struct json_object *down, *up, *focus, *gprof;
		struct kprof_profile *profile = new_profile(seed % 2);
		GRand *random = keep(g_rand_new_with_seed(seed));
		double whole;

		grow_at_random(profile, random, 150);
		grow_at_random(profile, random, 150);
		save(profile, "kprof.data");
		down = view("graph --threshold 0");
		up = view("fractal --threshold 0 --order callee");
		focus = view("graph --focus '*' --depth 1");
		gprof = view("gprof");
		whole = number(down, "/domains/kernel/ns");

		EXPECT_EXACTLY(whole, sum(down, "/branches", "/total_ns", NULL, 0));
		EXPECT_EXACTLY(whole, sum(view("images"), "/images", "/self_ns", NULL, -1));
		EXPECT_EXACTLY(whole, sum(view("chains --threshold 0"), "/chains", "/self_ns", NULL, -1));
		EXPECT_EXACTLY(whole, sum(view("chains --threshold 0 --order callee --depth 3"), "/chains",
					  "/self_ns", NULL, -1));
		for (const char *const *key = (const char *[]){ "image", "task", "cpu", "context", NULL };
		     *key; key++)
			EXPECT_EXACTLY(whole, sum(run_json("kprofctl report --json --group-by %s", *key),
						  "/groups", "/self_ns", NULL, -1));

		for (struct json_object **row = elements(down, "/functions"); *row; row++) {
			double self = number(*row, "/self_ns"), total = number(*row, "/total_ns");
			const char *name = text(*row, "/name");
			struct json_object *entry = named(gprof, "/entries", name);

			EXPECT_EXACTLY(self, sum(down, "/branches", "/self_ns", name, -1));
			EXPECT_EXACTLY(self, sum(up, "/branches", "/total_ns", name, 0));
			EXPECT_EXACTLY(total, sum(focus, "/branches", "/total_ns", name, 0));
			EXPECT_EXACTLY(self, sum(entry, "/callers", "/self_ns", NULL, -1));
			EXPECT_EXACTLY(total, sum(entry, "/callers", "/total_ns", NULL, -1));
			if (member(*row, "/calls"))
				EXPECT_EXACTLY(number(*row, "/calls"), sum(entry, "/callers", "/calls", NULL, -1));
		}
	}
}

TEST(very_long_chains_and_empty_profiles_have_every_view)
{
	static const char *const views[] = {
		"flat --format vspd", "images", "graph", "fractal --order callee", "chains", "gprof",
		"graph --group-by image",
	};
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t path;

	save(profile, "empty.data");
	path = add_root(profile, 0, KPROF_PATH_TASK, "task");
	for (unsigned int depth = 1; depth <= 20000; depth++)
		path = add_chain(profile, 0, path, depth % 2 ? "odd" : "even", depth == 20000, 0);
	save(profile, "kprof.data");
	for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
		EXPECT_STREQ("even|odd|", table_of(view(views[i]), "/functions", "/name"));
		EXPECT_CONTAINS("# exact", run("kprofctl report empty.data --view %s", views[i]));
	}
}

TEST_HARNESS_MAIN
