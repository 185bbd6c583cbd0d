// SPDX-License-Identifier: GPL-2.0
/* Each way in which 'record' can end. */
#include "file/reader.h"
#include "lib/test.h"

TEST(record_runs_a_command_and_passes_on_its_status)
{
	struct outcome outcome;

	load_kprof();
	outcome = try_run("kprofctl record --hz 10MHz --only load_elf_binary sh -c '/bin/true; exit 7'");
	EXPECT_EQ(7, outcome.status);
	EXPECT_CONTAINS("load_elf_binary", outcome.out);
	EXPECT_EXACTLY(2, number(run_json("kprofctl report --json"), "/functions/0/calls"));

	EXPECT_EQ(128 + SIGKILL, try_run("kprofctl record -- sh -c 'kill -KILL $$'").status);

	run("kprofctl record -d 1500ms");
	EXPECT_NEAR(1.5e9, number(run_json("kprofctl report --json"), "/duration_ns"), 1e8);
	EXPECT_STREQ("no capture\n", run("kprofctl status"));
}

TEST(record_ends_cleanly_on_sigint_and_stops_on_sigkill)
{
	struct json_object *report;

	EXPECT_STREQ("true", text(finish_recording(start_recording("")), "/complete"));

	finish(start_recording(""), SIGKILL);
	EXPECT_CONTAINS("stopped", run("kprofctl status"));
	report = run_json("kprofctl report --json");
	EXPECT_TRUE(has_note(report, "the file is cut"));
	EXPECT_GT(number(report, "/samples"), 3000);
}

TEST(a_killed_recorder_loses_about_a_second)
{
	pid_t recorder = start_recording("--hz 10M --only 'fixture_*'");
	struct json_object *file, *kernel;
	struct kprof_description saved;
	double killed_ns;

	fixture(FIXTURE_LADDER, 9);
	usleep(3500000);
	killed_ns = now_ns();
	finish(recorder, SIGKILL);

	EXPECT_STREQ("", run("cat " TRACING "enabled_functions"));
	file = run_json("kprofctl report --json");
	saved = kprof_profile_read("kprof.data", false, NULL)->capture;
	kernel = run_json("kprofctl dump >/dev/null && kprofctl report --json");
	EXPECT_EXACTLY(9, number(function(file, "fixture_10"), "/calls"));
	EXPECT_EXACTLY(9, number(function(kernel, "fixture_10"), "/calls"));
	EXPECT_LT(killed_ns - (double)(saved.start_ns + saved.duration_ns), 1.2e9);
}

TEST(a_disk_that_fills_under_record_loses_nothing)
{
	pid_t recorder;

	load_kprof();
	run("mkdir small && mount -t tmpfs -o size=1M none small && echo old >small/a.data");
	recorder = run_in_background("kprofctl record --hz 10M --only 'fixture_*' -e timer -o small/a.data 2>log");
	wait_until("test -e small/a.data.old");
	fixture(FIXTURE_LADDER, 8);
	try_run("cat /dev/zero >small/filler");

	EXPECT_EQ(1, finish(recorder, 0));
	EXPECT_CONTAINS("still in the kernel for 'kprofctl dump': cannot write small/a.data: No space",
			run("cat log"));
	EXPECT_STREQ("old\n", run("cat small/a.data.old"));
	EXPECT_TRUE(has_note(run_json("kprofctl report --json small/a.data"), "the file is cut"));

	EXPECT_TRUE(is_refused("No space left", "kprofctl dump -o small/a.data"));
	EXPECT_TRUE(is_refused("never saved", "kprofctl start"));
	EXPECT_STREQ("old\n", run("cat small/a.data.old && umount small"));
	EXPECT_EXACTLY(8, number(function(stop_and_report(), "fixture_10"), "/calls"));
}

TEST_HARNESS_MAIN
