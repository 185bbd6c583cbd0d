// SPDX-License-Identifier: GPL-2.0
/* record --every. */
#include <sys/utsname.h>

#include "file/reader.h"
#include "lib/allocations.h"
#include "lib/test.h"

#define TIME_FIXTURE "--hz 10M --only 'fixture_*'"

static void wait_for_two_more_profiles(void)
{
	wait_until(keep(g_strdup_printf("test $(ls out | grep -c 'Z.[a-z.]*[az]$') -gt $((%s + 2))",
					run("ls out | wc -l"))));
}

static pid_t start_series(const char *options)
{
	pid_t recorder;

	load_kprof();
	run("mkdir -p out && rm -f out/* log");
	recorder = run_in_background("kprofctl record --every 100ms -o out %s 2>log", options);
	wait_for_two_more_profiles();
	return recorder;
}

static struct json_object *sum_of_series(pid_t recorder)
{
	struct json_object *sum;

	if (finish(recorder, SIGTERM))
		fail("%s", run("cat log"));
	sum = run_json("kprofctl merge out/* 2>/dev/null && kprofctl report --json");
	if (!is_accounted_for(sum))
		fail("the intervals' counts do not add up");
	return sum;
}

/* Whether each file begins where the one before it ends. */
static bool leave_no_gap(void)
{
	uint64_t end_ns = 0;

	for (char **path = keep(g_strsplit(run("ls out/*"), "\n", -1)); **path; path++) {
		struct kprof_profile *profile = kprof_profile_read(*path, false, NULL);

		if (end_ns && !is_near(*path, profile->capture.start_ns, end_ns, 0))
			return false;
		end_ns = profile->capture.start_ns + profile->capture.duration_ns;
	}
	return end_ns;
}

TEST(the_intervals_sum_to_the_whole)
{
	pid_t recorder = start_series(TIME_FIXTURE " --latency fixture_child");
	struct json_object *sum;

	/* Long enough for some calls to be open as an interval ends. */
	fixture(FIXTURE_SLEEP, 200);
	for (int rounds = 10; rounds <= 30; rounds += 10) {
		fixture(FIXTURE_LADDER, rounds);
		wait_for_two_more_profiles();
	}
	EXPECT_EQ(NULL, strstr(run("kprofctl report $(ls out/*.data | tail -n 1)"), "fixture_10"));
	fixture(FIXTURE_LADDER, 1);

	sum = sum_of_series(recorder);
	EXPECT_TRUE(leave_no_gap());
	EXPECT_EXACTLY(200, number(function(sum, "fixture_sleeper"), "/calls"));
	EXPECT_EXACTLY(61, number(function(sum, "fixture_10"), "/calls"));
	EXPECT_EXACTLY(122, number(run_json("kprofctl report --json --view latency"), "/latency/0/calls"));
	EXPECT_NEAR(100000, per_call(sum, "fixture_100000", "/self_ns"), 2000);
	EXPECT_STREQ("no capture\n", run("kprofctl status"));
}

TEST(a_full_disk_only_lengthens_an_interval)
{
	pid_t recorder;

	run("mkdir -p out && mount -t tmpfs -o size=32M none out");
	recorder = start_series(TIME_FIXTURE);
	run("until grep -q 'No space left.*the next profile will cover' log; do cat /dev/zero >>out/.filler; sleep 0.1; done");
	fixture(FIXTURE_LADDER, 7);
	run("sleep 0.3 && rm out/.filler");
	wait_for_two_more_profiles();

	EXPECT_EXACTLY(7, number(function(sum_of_series(recorder), "fixture_10"), "/calls"));
	EXPECT_TRUE(leave_no_gap());
	run("umount out");
}

/* Ten task names times 180 levels: between 7/8 of 2048 paths and all of them. */
static void nearly_fill_the_tree(char prefix)
{
	for (int digit = '0'; digit <= '9'; digit++)
		finish(fixture_in_child((char[]){ prefix, (char)digit, 0 }, FIXTURE_RECURSE, 180), 0);
}

TEST(a_tree_that_fills_is_renewed)
{
	pid_t recorder = start_series(TIME_FIXTURE " --max-paths 2048");
	struct json_object *sum;

	nearly_fill_the_tree('a');
	wait_until("grep -q 'began anew, which left .* unrecorded' log");
	nearly_fill_the_tree('b');

	sum = sum_of_series(recorder);
	EXPECT_EXACTLY(0, number(sum, "/cut"));
	EXPECT_EXACTLY(20 * 180, number(function(sum, "fixture_recurse"), "/calls"));
}

TEST(live_bytes_are_kept_as_they_stand)
{
	struct json_object *last;
	pid_t recorder;

	load_allocations();
	recorder = start_series("--alloc --max-live 100k");
	allocate(PATTERN_HOLD, 500);
	sleep(1);
	wait_for_two_more_profiles();
	ASSERT_EQ(0, finish(recorder, SIGTERM));

	last = run_json("kprofctl report --json --view alloc --image kprof_allocations $(ls out/* | tail -n 1)");
	EXPECT_STREQ("alloc_held 0 20000|",
		     table_of(last, "/sites", "/stack/0 /tot_bytes_allocd /end_bytes_live"));
	EXPECT_GT(number(last, "/sites/0/avg_age_ns"), 0.9e9);
	EXPECT_EXACTLY(20000, number(run_json("kprofctl merge out/* && kprofctl report --json --view alloc --image kprof_allocations"),
				     "/all_sites/tot_bytes_allocd"));
	run("rmmod kprof_allocations");
}

TEST(sampled_intervals_end_with_the_command)
{
	struct json_object *sum;

	load_kprof();
	EXPECT_EQ(3, try_run("kprofctl record --every 100ms -- sh -c 'until set -- kprof.d/*.data; test $# -gt 3; do sleep 0.1; done; exit 3'").status);
	sum = run_json("kprofctl merge kprof.d/* 2>/dev/null && kprofctl report --json");
	EXPECT_TRUE(is_accounted_for(sum));
	EXPECT_GT(number(sum, "/samples"), 1000);
	EXPECT_EXACTLY(0, number(sum, "/timestamps_dropped"));
}

TEST(pprof_is_labelled_and_a_killed_recorder_can_start_again)
{
	pid_t recorder = start_series("--to pprof");
	struct utsname machine;
	char *strings;

	finish(recorder, SIGKILL);
	uname(&machine);
	strings = run("gzip -dc $(ls out/*.pb.gz | head -n 1) | tr -c '[:print:]' ' '");
	EXPECT_CONTAINS(machine.nodename, strings);
	EXPECT_CONTAINS(machine.release, strings);

	EXPECT_CONTAINS("stopped", run("kprofctl status"));
	EXPECT_CONTAINS("its oldest profiles are removed",
			run("kprofctl record --every 1h -d 100ms --keep 1K -o out 2>&1"));
	EXPECT_TRUE(is_refused("cannot write into the directory '/usr/kprof.d': Read-only",
			       "kprofctl record --every 1 -o /usr/kprof.d"));
}

TEST_HARNESS_MAIN
