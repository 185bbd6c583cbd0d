// SPDX-License-Identifier: GPL-2.0
/* The pprof export, decoded again. selftests/consumers gives it to pprof itself. */
#include "lib/awkward.h"
#include "lib/test.h"
#include "pprof.pb-c.h"

static Pprof__Profile *read_back(void)
{
	Pprof__Profile *pprof;
	char *bytes;
	gsize size;

	run("gzip -dc out.pb.gz >out.pb");
	g_file_get_contents("out.pb", &bytes, &size, NULL);
	pprof = pprof__profile__unpack(NULL, size, keep(bytes));
	if (!pprof)
		fail("out.pb is no protocol buffer");
	return keep(pprof);
}

static Pprof__Profile *exported(const struct kprof_profile *profile)
{
	save(profile, "kprof.data");
	run("kprofctl export --to pprof -o out.pb.gz");
	return read_back();
}

static const char *name_of(const Pprof__Profile *pprof, uint64_t id)
{
	for (size_t i = 0; i < pprof->n_functions; i++)
		if (pprof->functions[i]->id == id)
			return pprof->strings[pprof->functions[i]->name];
	fail("there is no function %" G_GUINT64_FORMAT, id);
}

/* A line for each sample: its labels, frames and values. */
static const char *listing(const Pprof__Profile *pprof)
{
	GString *lines = g_string_new(NULL);

	for (size_t i = 0; i < pprof->n_samples; i++) {
		const Pprof__Sample *sample = pprof->samples[i];

		for (size_t k = 0; k < sample->n_labels; k++)
			g_string_append_printf(lines, "%s=%s ", pprof->strings[sample->labels[k]->key],
					       pprof->strings[sample->labels[k]->value]);
		for (size_t k = 0; k < sample->n_locations; k++)
			g_string_append_printf(lines, "%s<", name_of(pprof, sample->locations[k]));
		for (size_t k = 0; k < sample->n_values; k++)
			g_string_append_printf(lines, " %" G_GINT64_FORMAT, sample->values[k]);
		g_string_append_c(lines, '\n');
	}
	return keep(g_string_free(lines, FALSE));
}

TEST(samples_are_joined_and_labelled)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	Pprof__Profile *pprof;

	profile->host = "web1";
	profile->kernel_release = "6.1.0";
	for (uint32_t cpu = 0; cpu < 2; cpu++)
		add_chain(profile, cpu, add_root(profile, cpu, KPROF_PATH_TASK, "dd"), "sys ext4:read", 70, 2);
	add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_HARDIRQ, NULL), "tick", 5, 1);
	add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_IDLE, NULL), "halt", 900, 1);
	pprof = exported(profile);

	EXPECT_STREQ("host=web1 kernel=6.1.0 tick<[hardirq]< 5 1\n"
		     "host=web1 kernel=6.1.0 task=dd read [ext4]<sys< 140 4\n", listing(pprof));
	EXPECT_STREQ("", pprof->strings[0]);
	EXPECT_STREQ("time", pprof->strings[pprof->default_column_name]);
	EXPECT_STREQ("nanoseconds", pprof->strings[pprof->columns[0]->unit_name]);
	EXPECT_STREQ("calls", pprof->strings[pprof->columns[1]->name]);
	EXPECT_EQ(100, pprof->period);
	EXPECT_EQ(1000000000, pprof->duration_ns);
}

TEST(a_saved_profile_has_its_time_of_day)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);

	profile->capture.clock_zero_ns = 1700000000000000000;
	profile->capture.start_ns = 123;
	save(profile, "kprof.data");
	run("kprofctl export --to pprof -o out.pb.gz");
	EXPECT_EQ(1700000000000000123, read_back()->start_unix_ns);
}

TEST(values_add_up_to_the_flat_report)
{
	for (uint32_t seed = 0; seed < 6; seed++) {
		Pprof__Profile *pprof = exported(noisy_profile(seed, 300));
		double sum = 0;

		for (size_t i = 0; i < pprof->n_samples; i++) {
			EXPECT_LE(0, pprof->samples[i]->values[0]);
			sum += (double)pprof->samples[i]->values[0];
		}
		EXPECT_EXACTLY(number(run_json("kprofctl report --json"), "/domains/kernel/ns"), sum);
	}
}

TEST_HARNESS_MAIN
