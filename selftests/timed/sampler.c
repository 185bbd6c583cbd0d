// SPDX-License-Identifier: GPL-2.0
/* The sampler on the timer, against the fixture's known split. */
#include "lib/bpf.h"
#include "lib/test.h"

/* Within so many standard deviations of a binomial. */
static bool has_share(struct json_object *report, const char *name, double share, double deviations)
{
	double split_ns = number(function(report, "fixture_split"), "/total_ns");
	double samples = split_ns * number(report, "/hz") / 1e9;

	return is_near(name, number(function(report, name), "/self_ns") / split_ns, share,
		       deviations * sqrt(share * (1 - share) / samples));
}

static bool split_is_right(struct json_object *report, double deviations)
{
	return has_share(report, "fixture_share_60", 0.6, deviations) &&
	       has_share(report, "fixture_share_30", 0.3, deviations) &&
	       has_share(report, "fixture_share_10", 0.1, deviations);
}

/* A round of the split lasts one period, so a timer without jitter would see one function. */
TEST(shares_match_periodic_work)
{
	struct json_object *report;

	start("-e timer --hz 10000");
	fixture(FIXTURE_SPLIT, 5000);
	report = stop_and_report();

	EXPECT_STREQ("sample", text(report, "/engine"));
	/*
	 * Each sample is within a quarter round of the last, a correlation of 0.64,
	 * so the true deviation is sqrt(1.64 / 0.36) = 2.1 of a binomial's.
	 */
	EXPECT_TRUE(split_is_right(report, 4.5 * 2.1));
	EXPECT_NEAR(5e8, number(function(report, "fixture_split"), "/total_ns"), 2e7);
	EXPECT_NEAR(10000, number(report, "/events/0/achieved_hz"), 100);
	EXPECT_EQ(NULL, member(function(report, "fixture_share_60"), "/calls"));
	EXPECT_TRUE(has_note(report, "interrupts off to where they come back on; the exact engine"));
}

TEST(totals_are_whole_when_the_ring_overflows)
{
	struct json_object *report;

	start("-e timer --hz 100k --buffer 4K");
	fixture(FIXTURE_SPLIT, 2000);
	report = stop_and_report();

	EXPECT_TRUE(split_is_right(report, 4));
	EXPECT_EXACTLY(0, number(report, "/lost"));
	EXPECT_EXACTLY(number(report, "/samples") - 256, number(report, "/timestamps_dropped"));
	EXPECT_NEAR(number(report, "/duration_ns"), number(report, "/events/0/weight"), 2e6);
}

TEST(a_sample_has_pc_chain_task_and_time)
{
	double before_ns, after_ns, previous_ns = 0;
	unsigned int seen = 0, in_softirq = 0;
	pid_t child;

	start("-e timer --hz 20k");
	before_ns = now_ns();
	fixture(FIXTURE_INTERRUPTS, 100000);
	child = fixture_in_child("bad\xff\033\"name\n", FIXTURE_SPLIT, 500);
	finish(child, 0);
	fixture(FIXTURE_INTERRUPTS, 0);
	after_ns = now_ns();
	stop_and_report();

	for (struct json_object **sample = elements(run_json("kprofctl report --view samples --json"),
						    "/timeline"); *sample; sample++) {
		const char *stack = stack_of(*sample);

		ASSERT_GT(number(*sample, "/time_ns"), previous_ns);
		previous_ns = number(*sample, "/time_ns");
		if (g_str_has_prefix(stack, "fixture_in_softirq<")) {
			in_softirq++;
			ASSERT_STREQ("[softirq]", text(*sample, "/task"));
			ASSERT_EQ(NULL, strstr(stack, "fixture_split"));
		}
		if (!g_str_has_prefix(stack, "fixture_share_60<"))
			continue;
		seen++;
		ASSERT_TRUE(contains(stack, "fixture_share_60<fixture_split<fixture_run_timed<"));
		ASSERT_TRUE(contains(stack, "_sys_ioctl<"));
		ASSERT_TRUE(g_str_has_prefix(text(*sample, "/pc"), "fixture_share_60+0x"));
		ASSERT_STREQ("bad\\xff\\x1b\"name\\x0a", text(*sample, "/task"));
		ASSERT_EQ(child, (pid_t)number(*sample, "/tid"));
		ASSERT_TRUE(previous_ns > before_ns && previous_ns < after_ns);
	}
	EXPECT_GT(seen, 500);
	EXPECT_GT(in_softirq, 10);
}

TEST(record_keeps_up_with_100_khz)
{
	pid_t recorder = start_recording("-e timer --hz 100k");
	struct json_object *report;

	fixture(FIXTURE_SPLIT, 30000);
	report = finish_recording(recorder);

	/* It begins with idle, whose chain must be as quick as any other. */
	EXPECT_LT(number(report, "/unwinds/slow"), number(report, "/samples") / 20);
	/* More than the ring holds, from the three seconds of work alone. */
	EXPECT_GT(number(report, "/samples"), 300000);
	EXPECT_NEAR(100000, number(report, "/events/0/achieved_hz"), 3000);
	EXPECT_EXACTLY(0, number(report, "/lost") + number(report, "/timestamps_dropped"));
	EXPECT_LT(strtod(run("stat -c %%s kprof.data"), NULL), 12 * number(report, "/samples"));
}

/* 256 frames take longer to store than half of 10 us. */
TEST(the_timer_backs_off_before_it_takes_half_the_cpu)
{
	struct json_object *report;
	double start_ns, took_ns;

	start("-e timer --hz 100k");
	start_ns = now_ns();
	for (int i = 0; i < 100; i++)
		fixture(FIXTURE_RECURSE_AND_SPIN, 300);
	took_ns = now_ns() - start_ns;
	report = stop_and_report();

	EXPECT_LT(took_ns, 2 * 1.03e8);
	EXPECT_TRUE(has_note(report, "the timer backed off"));
	EXPECT_NEAR(took_ns, number(function(report, "fixture_recurse"), "/total_ns"), took_ns / 20);
}

TEST(bpf_programs_that_came_and_went_keep_their_names)
{
	struct json_object *report;

	start("-e timer --hz 2k");
	run_fleeting_bpf("first", 300000);
	/* Until the kernel has freed it, so that the second can take its address. */
	usleep(300000);
	run_fleeting_bpf("second", 150000);
	usleep(300000);
	report = stop_and_report();

	EXPECT_STREQ("bpf", text(report, "/functions/0/image"));
	EXPECT_TRUE(g_str_has_suffix(text(report, "/functions/0/name"), "_first"));
	/* The program's prologue and the cost of each sample add about 3%. */
	EXPECT_NEAR(3e8 * 1.03, number(report, "/functions/0/self_ns"), 3e7);
	EXPECT_TRUE(g_str_has_suffix(text(report, "/functions/1/name"), "_second"));
	EXPECT_NEAR(1.5e8 * 1.03, number(report, "/functions/1/self_ns"), 1.5e7);
}

TEST(names_do_not_depend_on_kptr_restrict)
{
	write_file("/proc/sys/kernel/kptr_restrict", "2");
	start("");
	fixture(FIXTURE_SPLIT, 500);
	EXPECT_STREQ("fixture_share_60", text(stop_and_report(), "/functions/0/name"));
	write_file("/proc/sys/kernel/kptr_restrict", "0");
}

TEST_HARNESS_MAIN
