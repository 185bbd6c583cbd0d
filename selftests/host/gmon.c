// SPDX-License-Identifier: GPL-2.0
/* The gmon export, as GNU gprof reads it. */
#include "lib/synthetic.h"
#include "lib/test.h"

/* "SAMPLES CALLS" of gprof's flat profile, without calls if it has none. */
static const char *counts_of(const char *stem, const char *name)
{
	return run("gprof -b -p out/%s.elf out/%s.gmon | awk '$NF == \"%s\" { printf NF == 7 ? \"%%.0f %%s\" : \"%%.0f\", $3, $4 }'",
		   stem, stem, name);
}

TEST(no_count_is_lost_to_narrow_fields)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "task");

	add_chain(profile, 0, root, "sys", 100 * 65535, 1);
	add_chain(profile, 0, root, "sys hot.isra.0", 100 * 65536, 3);
	add_chain(profile, 0, root, "sys huge", 100 * 5000000000LL, 6000000000);
	add_chain(profile, 0, root, "sys ext4:read", 100 * 7, 11);
	add_chain(profile, 0, root, "sys ext4:read hot.isra.0", 100 * 200000, 4);
	save(profile, "kprof.data");
	run("rm -rf out && kprofctl export --to gmon -o out");

	EXPECT_STREQ("time/ext4.gmon 7\ntime/kernel.gmon 5000331071\n", run("cat out/map"));
	EXPECT_STREQ("65535 1", counts_of("time/kernel", "sys"));
	EXPECT_STREQ("265536 7", counts_of("time/kernel", "hot.isra.0"));
	EXPECT_STREQ("5000000000 6000000000", counts_of("time/kernel", "huge"));
	EXPECT_STREQ("7 11", counts_of("time/ext4", "read"));
	EXPECT_CONTAINS(" 4/7 ext4:read ", squeezed(run("gprof -b -q out/time/kernel.elf out/time/kernel.gmon")));
}

TEST(counts_that_would_fill_the_memory_are_refused)
{
	for (int of_calls = 0; of_calls < 2; of_calls++) {
		struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);

		add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_TASK, "task"), "f",
			  of_calls ? 1 : INT64_MAX, of_calls ? 1ULL << 61 : 1);
		save(profile, "kprof.data");
		EXPECT_TRUE(is_refused("too many samples or calls", "kprofctl export --to gmon -o out"));
	}
}

TEST(gprof_prints_the_samples_of_the_flat_report)
{
	for (uint32_t seed = 0; seed < 4; seed++) {
		struct kprof_profile *profile = new_profile(seed % 2);

		grow_at_random(profile, keep(g_rand_new_with_seed(seed)), 400);
		save(profile, "kprof.data");
		run("rm -rf out && kprofctl export --to gmon -o out");
		for (struct json_object **row = elements(run_json("kprofctl report --json"), "/functions");
		     *row; row++) {
			g_autofree char *stem = g_strconcat(seed % 2 ? "time/" : "timer/",
							    text(*row, "/image"), NULL);

			EXPECT_EXACTLY(number(*row, "/samples"),
				       g_ascii_strtod(counts_of(stem, text(*row, "/name")), NULL));
		}
	}
}

TEST(names_stay_inside_the_directory)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);

	profile->event_names[0] = "..";
	add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_TASK, "task"), "../a\nb:f", 10, 1);
	save(profile, "kprof.data");
	run("rm -rf out && kprofctl export --to gmon -o out/deep/");

	EXPECT_CONTAINS("%2E./%2E.%2Fa%5Cx0ab.gmon 1\n", run("cat out/deep/map"));
	EXPECT_STREQ("deep\n", run("ls -A out"));
	EXPECT_TRUE(is_refused("Not a directory", "kprofctl export --to gmon -o kprof.data"));
	EXPECT_TRUE(is_refused("is not one of: ", "kprofctl export --to gprof -o out"));
	EXPECT_TRUE(is_refused("needs --to FORMAT and -o", "kprofctl export --to gmon"));
}

TEST_HARNESS_MAIN
