// SPDX-License-Identifier: GPL-2.0
/* Files that are made to cost the reader too much, and large ones that are honest. */
#include <zstd.h>

#include "file/format.h"
#include "lib/synthetic.h"
#include "lib/test.h"

/* ASan ends the process if it grows past this. */
#define CAPPED "ASAN_OPTIONS=hard_rss_limit_mb=600:quarantine_size_mb=1 kprofctl "

#define BYTES(literal) keep(g_string_new_len(literal, sizeof(literal) - 1))

/* A file of @copies chunks, each of which has @heading, and then @row until it is full. */
static void write_bomb(const GString *heading, const GString *row, unsigned int copies)
{
	GString *content = keep(g_string_new_len(heading->str, (gssize)heading->len));
	struct kprof_chunk_header header = { GUINT32_TO_LE(heading->str[0]), 0 };
	static char frame[1 << 16];
	FILE *file = fopen("bomb", "w");
	size_t size;

	if (!file)
		fail("cannot create the file");
	while (content->len + row->len <= KPROF_MAX_CHUNK_BYTES)
		g_string_append_len(content, row->str, (gssize)row->len);
	size = ZSTD_compress(frame, sizeof(frame), content->str, content->len, 1);
	header.size = GUINT32_TO_LE(size);
	fwrite(KPROF_FILE_MAGIC "\1\0\0", 1, sizeof(struct kprof_file_header), file);
	while (copies--) {
		fwrite(&header, 1, sizeof(header), file);
		fwrite(frame, 1, size, file);
	}
	fclose(file);
}

static bool is_refused_as_bomb(void)
{
	return is_refused("bomb unpacks to over 256 times its size", CAPPED "report --view samples bomb");
}

TEST(small_files_that_would_fill_the_memory)
{
	write_bomb(BYTES("\1\1"), BYTES("\0\0\0\0"), 1);
	EXPECT_TRUE(is_refused_as_bomb());
	write_bomb(BYTES("\6\0"), BYTES("\0\0"), 1);
	EXPECT_TRUE(is_refused_as_bomb());
	write_bomb(BYTES("\5["), BYTES("{},"), 1);
	EXPECT_TRUE(is_refused_as_bomb());
}

TEST(a_small_file_that_would_take_minutes)
{
	write_bomb(BYTES("\5"), BYTES("                                "), 10000);
	EXPECT_TRUE(is_refused_as_bomb());
}

static struct kprof_profile *chain_of(unsigned int depth, const char *name, uint64_t count)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t symbol = add_symbol(profile, "kernel", name), path = 0;

	while (depth--)
		path = add_path(kprof_profile_cpu(profile, 0), path,
				path ? KPROF_PATH_CALL : KPROF_PATH_HARDIRQ, symbol, 1, count);
	return profile;
}

TEST(names_and_counts)
{
	save(chain_of(2, keep(g_strnfill(KPROF_MAX_NAME_BYTES, 'a')), 1), "fits");
	EXPECT_CONTAINS("aaaa", run("kprofctl report --view graph --threshold 0 fits"));
	save(chain_of(2, keep(g_strnfill(KPROF_MAX_NAME_BYTES + 1, 'a')), 1), "wordy");
	EXPECT_TRUE(is_refused("wordy is damaged", "kprofctl report wordy"));
	save(chain_of(4, "a", KPROF_MAX_COUNT), "wraps");
	EXPECT_TRUE(is_refused("wraps is damaged", "kprofctl report wraps"));
	save(chain_of(2, "a", KPROF_MAX_COUNT / 2), "many");
	EXPECT_CONTAINS("2,305,843,009,213,693,952", run("kprofctl report many"));
}

TEST(the_most_cpus_are_read_unless_the_user_sets_a_lower_cap)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);

	for (uint32_t cpu = 0; cpu < KPROF_MAX_CPUS; cpu++)
		add_chain(profile, cpu, add_root(profile, cpu, KPROF_PATH_TASK, "dd"), "read", 1, 1);
	save(profile, "wide");
	EXPECT_EXACTLY(KPROF_MAX_CPUS, number(run_json(CAPPED "report --json wide"), "/samples"));
	EXPECT_TRUE(is_refused("of memory; KPROF_MAX_MEMORY sets", "KPROF_MAX_MEMORY=1M kprofctl report wide"));
	EXPECT_TRUE(is_refused("KPROF_MAX_MEMORY 'all' is not a size",
			       "KPROF_MAX_MEMORY=all kprofctl report wide"));
}

TEST(many_groups_of_many_functions)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);

	for (unsigned int i = 0; i < 40000; i++) {
		g_autofree char *name = g_strdup_printf("n%u", i);
		uint32_t symbol = add_symbol(profile, "kernel", name);

		if (i < 700)
			add_path(kprof_profile_cpu(profile, 0), add_root(profile, 0, KPROF_PATH_TASK, name),
				 KPROF_PATH_CALL, symbol, i, 1);
	}
	save(profile, "kprof.data");
	EXPECT_STREQ("n0", text(run_json(CAPPED "report --group-by task --json"), "/groups/699/name"));
}

TEST(a_chain_through_many_images)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t path = add_root(profile, 0, KPROF_PATH_TASK, "task");

	for (unsigned int i = 0; i < 8000; i++) {
		g_autofree char *image = g_strdup_printf("m%u", i);

		path = add_path(kprof_profile_cpu(profile, 0), path, KPROF_PATH_CALL,
				add_symbol(profile, image, "f"), 1, 1);
	}
	save(profile, "kprof.data");
	EXPECT_TRUE(is_refused("by image needs more than", CAPPED "report --group-by image"));
	EXPECT_TRUE(is_refused("by image needs more than", CAPPED "report --image absent"));
	EXPECT_EXACTLY(1, number(run_json(CAPPED "report --json --image m7999"), "/selected_ns"));
}

TEST_HARNESS_MAIN
