// SPDX-License-Identifier: GPL-2.0
/* What all exports share, and the text formats. selftests/consumers has their real readers. */
#include "lib/awkward.h"
#include "lib/test.h"
#include "model/stacks.h"

static const char *const formats[] = { "flame", "folded", "pprof", "callgrind", "trace", NULL };

static void expect_flat_figures(struct __test_metadata *_metadata, const struct kprof_model *model)
{
	struct kprof_stacks *stacks = keep(kprof_stacks_new(model));
	struct kprof_bin *sums = keep(g_new0(struct kprof_bin, stacks->labels->len));
	GHashTable *seen = keep(g_hash_table_new(g_int64_hash, g_int64_equal));
	const struct kprof_histogram *flat = &model->histograms[0];

	for (uint32_t id = 1; id < stacks->size; id++) {
		const struct kprof_stack *stack = &stacks->list[id];

		/* The key is the parent and the frame. */
		EXPECT_TRUE(g_hash_table_add(seen, keep(g_memdup2(stack, sizeof(uint64_t)))));
		EXPECT_EQ(stacks->list[stack->parent].depth + 1, stack->depth);
		EXPECT_TRUE(kprof_stack_weighs(stacks, id) || (id + 1 < stacks->size && stack[1].parent == id));
		sums[stack->frame].self += (double)stacks->columns[0].self[id];
		sums[stack->frame].count += stacks->columns[1].self[id];
	}
	for (uint32_t id = 0; id < stacks->function_count; id++) {
		EXPECT_NEAR(kprof_metric_scale(&flat->metric, flat->bins[id].self), sums[id].self, 1);
		EXPECT_EQ(flat->bins[id].count, sums[id].count);
	}
	EXPECT_NEAR(kprof_metric_scale(&flat->metric, kprof_histogram_whole(flat)),
		    (double)stacks->columns[0].sum, 0.5);
}

TEST(stacks_are_unique_and_add_up)
{
	for (uint32_t seed = 0; seed < 60; seed++)
		expect_flat_figures(_metadata,
				    keep(kprof_model_new(noisy_profile(seed, 1 + seed * 20), seed % 3)));
}

TEST(a_path_below_zero_is_taken_from_its_function)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "dd");

	add_chain(profile, 0, root, "a lock", 300, 1);
	add_chain(profile, 0, root, "b lock", 100, 2);
	add_chain(profile, 0, root, "c lock", -40, 3);
	add_chain(profile, 0, root, "c nop", -7, 4);
	save(profile, "kprof.data");

	EXPECT_STREQ("dd;a;lock 270\ndd;b;lock 90\n", run("kprofctl export --to folded -o -"));
	EXPECT_STREQ("dd;a;lock 1\ndd;b;lock 2\ndd;c;lock 3\ndd;c;nop 4\n",
		     run("kprofctl export --to folded -e calls -o -"));
}

TEST(each_event_and_count_is_a_weight)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	uint32_t root = add_root(profile, 0, KPROF_PATH_KTHREAD, "kswapd0");
	uint32_t fault = add_chain(profile, 0, root, "scan", 900, 9);

	g_array_index(kprof_profile_cpu(profile, 0)->paths, struct kprof_path_row, fault).event = 1;
	profile->capture.event_count = 2;
	profile->event_names[1] = "page-faults";
	add_chain(profile, 0, root, "scan", 50, 2);
	add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_IDLE, NULL), "halt", 70, 1);
	save(profile, "kprof.data");

	EXPECT_STREQ("kswapd0;[kthread];scan 50\n", run("kprofctl export --to folded -o -"));
	EXPECT_STREQ("[idle];halt 70\n", run("kprofctl export --to folded --context idle -o -"));
	EXPECT_STREQ("kswapd0;[kthread];scan 9\n",
		     run("kprofctl export --to folded -e page-faults_samples -o -"));
	EXPECT_CONTAINS("events: timer timer_samples page_faults page_faults_samples\nsummary: 50 2 900 9\n",
			run("kprofctl export --to callgrind -o -"));
	EXPECT_TRUE(is_refused("it has: timer, timer_samples, page-faults, page-faults_samples",
			       "kprofctl export --to flame -e calls -o exported"));
	EXPECT_TRUE(is_refused("takes no -e", "kprofctl export --to pprof -e timer -o exported"));
}

TEST(namesakes_stay_apart)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "cat");

	for (int weight = 1; weight <= 3; weight++)
		add_path(kprof_profile_cpu(profile, 0), root, KPROF_PATH_CALL,
			 add_symbol(profile, weight < 3 ? "kernel" : "ext4", "show"), weight, 1);
	save(profile, "kprof.data");
	EXPECT_STREQ("cat;show@100 1\ncat;show@200 2\ncat;show [ext4] 3\n",
		     run("kprofctl export --to folded -o -"));
}

TEST(names_stay_text)
{
	unsigned int names = g_strv_length((char **)awkward_names);
	const char *folded;

	save(awkward_profile(KPROF_ENGINE_EXACT), "kprof.data");
	folded = run("kprofctl export --to folded -o - | tee exported");
	EXPECT_CONTAINS("\nends in\\x2012;entry;ends in\\x2012 5000\n", folded);
	EXPECT_CONTAINS("\n\\x23 note;entry;\\x23 note 11000\n", folded);
	EXPECT_EXACTLY(1000.0 * names * (names + 1) / 2,
		       g_ascii_strtod(run("awk '/^[^;]+;entry;[^;]+ [0-9]+$/ { sum += $NF } END { print sum }' exported"),
				      NULL));
	EXPECT_STREQ("", run("kprofctl export --to callgrind -o - | sed -E '1,/^fl=/d; /^(c?(ob|fn)=\\([0-9]+\\)( [^ ].*)?|(calls=)?[0-9 ]*)$/d'"));
	/* Nothing in the data can open or close an element. */
	EXPECT_STREQ("<<", run("kprofctl export --to flame -o - | sed -n '/^<script type/,/^<script>/p' | sed '$d' | tr -dc '<'"));
}

TEST(files_are_private_and_whole)
{
	save(noisy_profile(0, 3000), "kprof.data");
	for (const char *const *format = formats; *format; format++) {
		run("rm -rf exports && mkdir exports && umask 0 && kprofctl export --to %s -o exports/exported", *format);
		run("kprofctl export --to %s -o - | cmp - exports/exported", *format);
		EXPECT_STREQ("600\n", run("stat -c %%a exports/exported"));

		run("echo kept >exports/exported");
		EXPECT_TRUE(is_refused("File too large", "trap '' XFSZ; ulimit -f 2; kprofctl export --to %s -o exports/exported",
				       *format));
		EXPECT_STREQ("kept\n", run("cat exports/*"));
		EXPECT_TRUE(is_refused("standard output: No space", "kprofctl export --to %s -o - >/dev/full",
				       *format));
	}
	run("kprofctl export --to folded -o exported.gz && kprofctl export --to folded -o exported && gzip -dc exported.gz | cmp - exported");
	EXPECT_TRUE(is_refused("must name a directory", "kprofctl export --to gmon -o -"));
}

TEST(very_long_chains_and_empty_profiles)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	uint32_t path, symbol = add_symbol(profile, "kernel", "f");

	save(profile, "empty.data");
	path = add_root(profile, 0, KPROF_PATH_TASK, "t");
	for (int depth = 1; depth < 100000; depth++)
		path = add_path(kprof_profile_cpu(profile, 0), path, KPROF_PATH_FRAME, symbol, 0, 0);
	path = add_path(kprof_profile_cpu(profile, 0), path, KPROF_PATH_SAMPLE, symbol, 5, 1);
	g_array_append_vals(kprof_profile_cpu(profile, 0)->samples, &(struct kprof_sample_row){ 9, path, 1 }, 1);
	save(profile, "deep.data");

	for (const char *const *format = formats; *format; format++) {
		run("kprofctl export deep.data --to %s -o exported", *format);
		EXPECT_EQ(!strcmp(*format, "trace"),
			  try_run("kprofctl export empty.data --to %s -o exported", *format).status);
	}
	EXPECT_STREQ("", run("kprofctl export empty.data --to folded -o -"));
	EXPECT_EQ(strlen("t 5\n") + 100000 * strlen(";f"),
		  strlen(run("kprofctl export deep.data --to folded -o -")));
}

TEST(dhat_has_each_site)
{
	struct json_object *dhat;

	save(as_allocations(awkward_profile(KPROF_ENGINE_SAMPLE)), "kprof.data");
	dhat = run_json("kprofctl export --to dhat -o -");
	EXPECT_EQ(g_strv_length((char **)awkward_names), g_strv_length((char **)elements(dhat, "/pps")));
	EXPECT_EXACTLY(3000, number(dhat, "/pps/2/tb"));
	EXPECT_CONTAINS(awkward_names[0], text(dhat, "/ftbl/1"));
	EXPECT_CONTAINS(" 2.9 KiB ", run("kprofctl diff kprof.data kprof.data"));

	save(noisy_profile(0, 10), "kprof.data");
	EXPECT_TRUE(is_refused("no allocations", "kprofctl export --to dhat -o -"));
}

TEST(diff_draws_clones_as_one)
{
	for (int side = 0; side < 2; side++) {
		struct kprof_profile *profile = new_profile(side);

		add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_TASK, "dd"),
			  side ? "ext4:read.isra.0" : "ext4:read", 5, 1);
		save(profile, side ? "new.data" : "old.data");
	}
	EXPECT_STREQ("2\n", run("kprofctl diff old.data new.data --flame - | grep -cF '\"read [ext4]\"'"));
	EXPECT_TRUE(is_refused("takes no --json", "kprofctl diff old.data new.data --flame exported --top 3"));
}

TEST_HARNESS_MAIN
