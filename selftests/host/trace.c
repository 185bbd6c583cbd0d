// SPDX-License-Identifier: GPL-2.0
/* Samples as slices of the trace export. selftests/consumers has a real timeline. */
#include "lib/awkward.h"
#include "lib/test.h"

static void add_sample(struct kprof_profile *profile, uint32_t cpu, uint32_t path, uint64_t time_us,
		       uint32_t tid)
{
	struct kprof_sample_row sample = { profile->capture.start_ns + 1000 * time_us, path, tid };

	g_array_append_val(kprof_profile_cpu(profile, cpu)->samples, sample);
}

static struct json_object *trace_of(const struct kprof_profile *profile)
{
	save(profile, "kprof.data");
	return run_json("kprofctl export --to trace -o -");
}

static const char *slices_in(struct json_object *trace)
{
	GString *list = g_string_new(NULL);

	for (struct json_object **event = elements(trace, "/traceEvents"); *event; event++)
		if (member(*event, "/dur"))
			g_string_append_printf(list, "%s %g+%g %s|", text(*event, "/name"),
					       number(*event, "/ts"), number(*event, "/dur"),
					       text(*event, "/args/samples"));
	return keep(g_string_free(list, FALSE));
}

TEST(samples_join_while_they_stay_in_a_function)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "dd");
	uint32_t read = add_chain(profile, 0, root, "sys read", 300000, 3);
	uint32_t write = add_chain(profile, 0, root, "sys write", 120000, 1);
	uint32_t halt = add_chain(profile, 0, add_root(profile, 0, KPROF_PATH_IDLE, NULL), "halt", 80000, 1);
	uint32_t moved = add_chain(profile, 1, add_root(profile, 1, KPROF_PATH_TASK, "dd"), "sys read",
				   100000, 1);
	struct json_object *trace;

	/* After years of uptime. */
	profile->capture.start_ns = 100000000000000001;
	add_sample(profile, 0, read, 100, 7);
	add_sample(profile, 0, read, 190, 7);
	add_sample(profile, 0, write, 310, 7);
	add_sample(profile, 0, halt, 390, 0);
	add_sample(profile, 0, read, 500, 7);
	add_sample(profile, 1, moved, 600, 7);
	trace = trace_of(profile);

	EXPECT_STREQ("read 0+190 2|sys 0+310 3|write 190+120 1|sys 390+210 2|read 390+210 2|",
		     slices_in(trace));
	EXPECT_STREQ("dd (7)", text(named(trace, "/traceEvents", "thread_name"), "/args/name"));
	EXPECT_STREQ("100000000000000001", text(trace, "/otherData/monotonic_origin_ns"));
}

TEST(a_counter_has_the_time_between_its_samples)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	uint32_t root = add_root(profile, 0, KPROF_PATH_HARDIRQ, NULL);
	uint32_t poll = add_chain(profile, 0, root, "poll", 7777777, 4);
	struct json_object *trace;

	profile->capture.events[0].type = 0;
	profile->event_names[0] = "cycles";
	for (uint32_t i = 0; i < 4; i++)
		add_sample(profile, 0, poll, i < 3 ? 100 + 10 * i : 500, i);
	trace = trace_of(profile);

	EXPECT_STREQ("[hardirq] 0+120 3|poll 0+120 3|[hardirq] 400+100 1|poll 400+100 1|", slices_in(trace));
	EXPECT_STREQ("CPU 0 [hardirq]", text(named(trace, "/traceEvents", "thread_name"), "/args/name"));
	EXPECT_STREQ("cycles samples", text(named(trace, "/traceEvents", "process_name"), "/args/name"));
}

TEST(names_stay_text)
{
	struct json_object *trace = trace_of(awkward_profile(KPROF_ENGINE_SAMPLE));

	EXPECT_EXACTLY(1, number(named(trace, "/traceEvents", awkward_names[0]), "/dur"));
	EXPECT_EXACTLY(3, number(named(trace, "/traceEvents", awkward_names[2]), "/dur"));
	EXPECT_EXACTLY(9, number(named(trace, "/traceEvents", "new\\x0aline\\x0d"), "/dur"));
}

TEST(an_exact_profile_needs_a_timeline)
{
	save(noisy_profile(1, 10), "kprof.data");
	EXPECT_TRUE(is_refused("with --timeline", "kprofctl export --to trace -o none.json"));
	EXPECT_FALSE(g_file_test("none.json", G_FILE_TEST_EXISTS));
}

TEST_HARNESS_MAIN
