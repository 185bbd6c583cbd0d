// SPDX-License-Identifier: GPL-2.0
/* Properties of the profile file, on seeded random profiles. */
#include <sys/stat.h>

#include "file/reader.h"
#include "file/writer.h"
#include "lib/synthetic.h"
#include "lib/test.h"

static bool same_rows(const GArray *a, const GArray *b)
{
	return a->len == b->len &&
	       (!a->len || !memcmp(a->data, b->data, a->len * g_array_get_element_size((GArray *)a)));
}

static bool same_tables(const struct kprof_profile *written, struct kprof_profile *read)
{
	bool same = written->symbols->len == read->symbols->len &&
		    written->cpus->len == read->cpus->len;

	for (uint32_t id = 0; same && id < written->symbols->len; id++) {
		const struct kprof_symbol *a = kprof_profile_symbol(written, id);
		const struct kprof_symbol *b = kprof_profile_symbol(read, id);

		same = !strcmp(a->name, b->name) && !strcmp(a->image, b->image) &&
		       a->address == b->address && a->size == b->size;
	}
	kprof_for_each_cpu(cpu, written) {
		const struct kprof_cpu_profile *other = kprof_profile_cpu(read, cpu->counts.cpu);

		same = same && same_rows(cpu->paths, other->paths) &&
		       same_rows(cpu->weights, other->weights) &&
		       !memcmp(&cpu->counts, &other->counts, sizeof(cpu->counts));
	}
	return same;
}

static size_t size_of(const char *path)
{
	struct stat file;

	return stat(path, &file) ? 0 : file.st_size;
}

TEST(what_is_written_is_read_back)
{
	for (uint32_t seed = 0; seed < 30; seed++) {
		struct kprof_writer *writer kprof_auto(kprof_writer) = kprof_writer_open("a", NULL);
		struct kprof_profile *profile = new_profile(seed % 2), *read = NULL;
		GArray *samples = keep(g_array_new(FALSE, FALSE, sizeof(struct kprof_sample_row)));
		GRand *random = keep(g_rand_new_with_seed(seed));
		struct kprof_cpu_profile *first = kprof_profile_cpu(profile, 0);

		for (unsigned int left = 1 + seed % 4; left--;) {
			/* The first is large enough for every table to need several chunks. */
			grow_at_random(profile, random, seed ? 100 : 300000);
			first->counts.calls.open = -(int64_t)left;
			g_array_append_vals(samples, first->samples->data, first->samples->len);
			ASSERT_TRUE(kprof_writer_checkpoint(writer, profile, !left, NULL));

			read = keep(kprof_profile_read("a", true, NULL));
			ASSERT_NE(NULL, read);
			ASSERT_TRUE(same_tables(profile, read));
			ASSERT_TRUE(same_rows(samples, kprof_profile_cpu(read, 0)->samples));
			ASSERT_EQ(left != 0, read->unfinished);
		}
	}
}

/* Leaves "whole" with two checkpoints, and returns the size that it had at the first. */
static size_t write_two_checkpoints(struct kprof_profile *first)
{
	struct kprof_writer *writer kprof_auto(kprof_writer) = kprof_writer_open("whole", NULL);
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	GRand *random = keep(g_rand_new_with_seed(1));
	size_t size;

	grow_at_random(first, keep(g_rand_new_with_seed(1)), 20);
	grow_at_random(profile, random, 20);
	kprof_writer_checkpoint(writer, profile, false, NULL);
	size = size_of("whole");
	grow_at_random(profile, random, 20);
	kprof_writer_checkpoint(writer, profile, true, NULL);
	return size;
}

static struct kprof_profile *read_bytes(const char *bytes, size_t size, bool *failed)
{
	g_autoptr(GError) error = NULL;
	struct kprof_profile *profile;

	g_file_set_contents_full("part", bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
	profile = keep(kprof_profile_read("part", true, &error));
	*failed = error;
	return profile;
}

TEST(a_cut_anywhere_is_noticed_and_keeps_the_last_checkpoint)
{
	struct kprof_profile *first = new_profile(KPROF_ENGINE_SAMPLE);
	size_t checkpoint = write_two_checkpoints(first), size;
	g_autofree char *bytes = NULL;

	ASSERT_TRUE(g_file_get_contents("whole", &bytes, &size, NULL));
	for (size_t length = 0; length < size; length++) {
		bool failed;
		struct kprof_profile *read = read_bytes(bytes, length, &failed);

		ASSERT_EQ(length != checkpoint, failed);
		ASSERT_EQ(length >= checkpoint, read != NULL);
		ASSERT_TRUE(!read || (read->unfinished && same_tables(first, read)));
	}
}

TEST(a_flipped_bit_never_changes_a_figure)
{
	struct kprof_profile *whole;
	g_autofree char *bytes = NULL;
	size_t size;

	write_two_checkpoints(new_profile(KPROF_ENGINE_SAMPLE));
	whole = keep(kprof_profile_read("whole", true, NULL));
	ASSERT_TRUE(g_file_get_contents("whole", &bytes, &size, NULL));
	for (size_t i = 0; i < size; i++) {
		struct kprof_profile *read;
		bool failed;

		bytes[i] ^= 1 << i % 8;
		read = read_bytes(bytes, size, &failed);
		ASSERT_TRUE(failed || same_tables(whole, read));
		bytes[i] ^= 1 << i % 8;
	}
}

TEST(foreign_and_cut_files_get_one_line)
{
	save(new_profile(KPROF_ENGINE_EXACT), "good");
	run("head -c 40 good >cut && printf PERFILE2... >perf && : >empty && { head -c 8 good; printf '\\011\\0\\0\\0'; } >newer");

	EXPECT_CONTAINS("no kernel function was seen", run("kprofctl report good"));
	EXPECT_TRUE(is_refused("cut is cut short", "kprofctl report -i cut"));
	EXPECT_TRUE(is_refused("perf wrote it", "kprofctl report -i perf"));
	EXPECT_TRUE(is_refused("empty is empty", "kprofctl report -i empty"));
	EXPECT_TRUE(is_refused("version 9", "kprofctl report -i newer"));
	EXPECT_TRUE(is_refused("is not a kprof profile", "kprofctl report -i /bin/sh"));
	EXPECT_TRUE(is_refused("is not a kprof profile", "kprofctl report -i /dev/zero"));
	EXPECT_TRUE(is_refused("Is a directory", "kprofctl report -i ."));
	EXPECT_TRUE(is_refused("cannot read absent: No such file", "kprofctl report -i absent"));
	EXPECT_TRUE(is_refused("No space left", "kprofctl report good >/dev/full"));
}

TEST_HARNESS_MAIN
