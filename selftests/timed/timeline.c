// SPDX-License-Identifier: GPL-2.0
/* --timeline against the fixture's known calls. */
#include "lib/slices.h"
#include "lib/test.h"

/* Interrupts lengthen a few calls. */
static bool mostly_take(const GArray *slices, double cpu_ns, double tolerance)
{
	unsigned int near = 0;

	for (unsigned int i = 0; i < slices->len; i++)
		near += fabs(slice_at(slices, i)->cpu_ns - cpu_ns) <= tolerance;
	return is_near("the share of calls that take so long", (double)near / slices->len, 1, 0.2);
}

static bool lies_within(const struct kprof_slice *inner, const struct kprof_slice *outer)
{
	return inner->start_ns > outer->start_ns &&
	       inner->start_ns + inner->duration_ns < outer->start_ns + outer->duration_ns;
}

TEST(each_call_is_a_slice_on_its_task_or_interrupt)
{
	GArray *parents, *children, *sleepers, *hardirqs, *softirqs;
	struct json_object *report;
	double before_ns, after_ns;

	start("--timeline");
	before_ns = now_ns();
	fixture(FIXTURE_LADDER, 100);
	after_ns = now_ns();
	finish(fixture_in_child("sleeper", FIXTURE_SLEEP, 5), 0);
	fixture(FIXTURE_INTERRUPTS, 50000);
	fixture(FIXTURE_SPLIT, 20);
	fixture(FIXTURE_INTERRUPTS, 0);
	report = stop_and_report();
	EXPECT_EXACTLY(0, number(report, "/calls/off_timeline"));
	EXPECT_NEAR(100, per_call(report, "fixture_100", "/self_ns"), 5);

	parents = slices_of("fixture_parent");
	children = slices_of("fixture_child");
	ASSERT_EQ(100, parents->len);
	ASSERT_EQ(200, children->len);
	EXPECT_TRUE(mostly_take(parents, 800, 10));
	EXPECT_TRUE(mostly_take(children, 300, 5));
	EXPECT_TRUE(mostly_take(slices_of("fixture_100000"), 100000, 1000));
	for (unsigned int i = 0; i < children->len; i++)
		ASSERT_TRUE(lies_within(slice_at(children, i), slice_at(parents, i / 2)));
	EXPECT_EQ(getpid(), (pid_t)slice_at(parents, 0)->tid);
	EXPECT_GT(slice_at(parents, 0)->start_ns, before_ns);
	EXPECT_NEAR(after_ns, slice_at(parents, 99)->start_ns, 100000);

	sleepers = slices_of("fixture_sleeper");
	ASSERT_EQ(5, sleepers->len);
	EXPECT_STREQ("sleeper", slice_at(sleepers, 4)->root->task_name);
	EXPECT_GT(slice_at(sleepers, 4)->duration_ns, 1000000);
	EXPECT_NEAR(25000, slice_at(sleepers, 4)->cpu_ns, 5000);

	hardirqs = slices_of("fixture_in_hardirq");
	softirqs = slices_of("fixture_in_softirq");
	ASSERT_EQ(number(function(report, "fixture_in_hardirq"), "/calls"), hardirqs->len);
	ASSERT_EQ(number(function(report, "fixture_in_softirq"), "/calls"), softirqs->len);
	EXPECT_EQ(KPROF_PATH_HARDIRQ, slice_at(hardirqs, 0)->root->kind);
	EXPECT_EQ(KPROF_PATH_SOFTIRQ, slice_at(softirqs, 0)->root->kind);
	EXPECT_TRUE(mostly_take(hardirqs, 5000, 50));
}

TEST(a_full_ring_costs_slices_and_no_totals)
{
	struct json_object *report;
	double returns;

	start("--timeline --only 'fixture_*' --buffer 8K");
	fixture(FIXTURE_TAIL_CALLS, 5000);
	report = stop_and_report();
	returns = number(report, "/calls/returns");

	EXPECT_EXACTLY(5000, number(function(report, "fixture_tail_c"), "/calls"));
	EXPECT_NEAR(400, per_call(report, "fixture_tail_c", "/self_ns"), 5);
	EXPECT_GT(number(report, "/calls/off_timeline"), 10000);
	EXPECT_EXACTLY(returns - number(report, "/calls/off_timeline"), slices_of(NULL)->len);
	EXPECT_TRUE(has_note(report, "on no timeline"));
}

TEST(record_keeps_more_calls_than_the_ring_holds)
{
	pid_t recorder = start_recording("--timeline --only 'fixture_*' --buffer 2M");
	struct json_object *report;

	fixture(FIXTURE_TAIL_CALLS, 200000);
	report = finish_recording(recorder);

	EXPECT_EXACTLY(0, number(report, "/calls/off_timeline"));
	EXPECT_EQ(200000, slices_of("fixture_tail_b")->len);
	EXPECT_LT(strtod(run("stat -c %%s kprof.data"), NULL), 8 * number(report, "/calls/entries"));
	EXPECT_TRUE(is_refused("--timeline needs the exact engine", "kprofctl start --timeline --hz 1k"));
}

TEST_HARNESS_MAIN
