// SPDX-License-Identifier: GPL-2.0
/* The life cycle of a capture, and the mistakes that can be made along it. */
#include <linux/kprof.h>
#include <netlink/genl/genl.h>

#include "capture/link.h"
#include "file/reader.h"
#include "lib/test.h"

#define AS_NOBODY	"setpriv --reuid 65534 "
#define WITH_PERFMON	AS_NOBODY "--inh-caps +perfmon --ambient-caps +perfmon "

TEST(without_the_module)
{
	load_kprof();
	run("rmmod kprof");
	EXPECT_TRUE(is_refused("module is not loaded", "kprofctl start"));
	EXPECT_TRUE(is_refused("module is not loaded", "kprofctl dump"));
	EXPECT_TRUE(is_refused("module is not loaded", "kprofctl record -d 1"));
}

TEST(mistakes_leave_a_running_capture_unharmed)
{
	static const char *const commands[] = { "start", "status", "stop", "reset", "dump" };

	start("--hz 10M --only 'fixture_*'");
	fixture(FIXTURE_LADDER, 5);
	run("mkdir -p full && mount -t tmpfs -o size=4k none full && echo old >full/kprof.data");

	EXPECT_TRUE(is_refused("already running", "kprofctl start --hz 10M"));
	EXPECT_TRUE(is_refused("already running", "kprofctl record -d 1"));
	EXPECT_TRUE(is_refused("out of range", "kprofctl start --hz 0"));
	EXPECT_TRUE(is_refused("Read-only file system", "kprofctl dump -o /usr/kprof.data"));
	EXPECT_TRUE(is_refused("No such file", "kprofctl dump -o missing/kprof.data"));
	EXPECT_TRUE(is_refused("Is a directory", "kprofctl dump -o full"));
	EXPECT_TRUE(is_refused("No space left", "kprofctl dump -o full/kprof.data"));
	EXPECT_STREQ("kprof.data\nold\n", run("ls full && cat full/* && umount full"));
	EXPECT_TRUE(is_refused("in use", "rmmod kprof"));
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		EXPECT_TRUE(is_refused("CAP_PERFMON", AS_NOBODY "kprofctl %s", commands[i]));
		EXPECT_TRUE(is_refused("CAP_PERFMON", "unshare -r kprofctl %s", commands[i]));
	}
	EXPECT_TRUE(is_refused("CAP_SYS_ADMIN", WITH_PERFMON "kprofctl stop"));
	EXPECT_TRUE(is_refused("CAP_SYS_ADMIN", WITH_PERFMON "kprofctl dump"));
	EXPECT_TRUE(is_refused("network namespace", "unshare -n kprofctl stop"));

	fixture(FIXTURE_LADDER, 6);
	EXPECT_EXACTLY(11, number(function(stop_and_report(), "fixture_10"), "/calls"));
}

TEST(a_refused_start_leaves_nothing_behind)
{
	load_kprof();
	EXPECT_TRUE(is_refused("--only 'no_such_*': matches no traceable function",
			       "kprofctl start --hz 10M --only vfs_read --only 'no_such_*'"));
	EXPECT_TRUE(is_refused("--skip 'nope': matches no", "kprofctl start --hz 10M --skip nope"));
	EXPECT_TRUE(is_refused("not a function name", "kprofctl start --hz 10M --only '!vfs_read'"));
	EXPECT_TRUE(is_refused("add --hz 10M", "kprofctl start --only vfs_read"));
	EXPECT_TRUE(is_refused("CAP_SYS_ADMIN", WITH_PERFMON "kprofctl start --hz 10M"));
	EXPECT_TRUE(is_refused("Read-only", "kprofctl record -o /usr/kprof.data -- true"));
	EXPECT_TRUE(is_refused("no such executable", "kprofctl record -- no_such_program"));
	EXPECT_TRUE(is_refused("there is no capture", "kprofctl stop"));
	EXPECT_TRUE(is_refused("there is no capture", "kprofctl dump"));
	EXPECT_STREQ("no capture\n", run("kprofctl status && cat /sys/kernel/tracing/enabled_functions"));
	run("rmmod kprof");
}

TEST(a_profile_is_not_discarded_unsaved)
{
	load_kprof();
	EXPECT_CONTAINS("on the timer, because there is no cycle counter", run("kprofctl start 2>&1"));
	fixture(FIXTURE_SPLIT, 100);
	run("rm -f kprof.data* && kprofctl dump -o running.data && kprofctl stop && kprofctl start");
	fixture(FIXTURE_SPLIT, 100);
	run("kprofctl stop");
	EXPECT_TRUE(is_refused("'kprofctl dump' or discard it with 'kprofctl reset'",
			       "kprofctl start"));

	run("kprofctl dump && kprofctl dump");
	EXPECT_STREQ(run("kprofctl report --view samples kprof.data.old"),
		     run("kprofctl report --view samples"));
	EXPECT_TRUE(is_refused("matches no", "kprofctl start --hz 10M --only nope"));
	EXPECT_CONTAINS("stopped: sampler", run("kprofctl status"));
	EXPECT_CONTAINS("fixture_share_60", run("kprofctl report running.data"));
}

static uint64_t highest_address(const char *path)
{
	struct kprof_profile *profile = kprof_profile_read(path, false, NULL);
	uint64_t highest = 0;

	for (uint32_t id = 0; profile && id < profile->symbols->len; id++)
		highest = MAX(highest, kprof_profile_symbol(profile, id)->address);
	return highest;
}

TEST(perfmon_may_sample_but_sees_no_addresses)
{
	load_kprof();
	run(WITH_PERFMON "kprofctl start");
	fixture(FIXTURE_SPLIT, 100);
	EXPECT_CONTAINS("fixture_share_60", run(WITH_PERFMON "kprofctl dump -o $TMPDIR/perfmon.data"));
	EXPECT_NEAR(2048, highest_address("/run/tmp/perfmon.data"), 2047);

	run("kprofctl dump");
	EXPECT_GT(highest_address("kprof.data"), 1ULL << 63);
	write_file("/proc/sys/kernel/kptr_restrict", "2");
	run("kprofctl dump");
	write_file("/proc/sys/kernel/kptr_restrict", "0");
	EXPECT_NEAR(2048, highest_address("kprof.data"), 2047);
}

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
	pid_t recorder;

	load_kprof();
	recorder = run_in_background("kprofctl record -o int.data >/dev/null 2>&1");
	wait_until("test -e int.data");
	EXPECT_EQ(0, finish(recorder, SIGINT));
	EXPECT_STREQ("true", text(run_json("kprofctl report --json int.data"), "/complete"));

	recorder = run_in_background("kprofctl record -o kill.data 2>/dev/null");
	wait_until("test -e kill.data");
	finish(recorder, SIGKILL);
	EXPECT_CONTAINS("stopped", run("kprofctl status"));
	report = run_json("kprofctl report --json kill.data");
	EXPECT_TRUE(has_note(report, "the file is cut"));
	EXPECT_GT(number(report, "/samples"), 3000);
}

TEST(a_killed_recorder_loses_about_a_second)
{
	struct json_object *file, *kernel;
	struct kprof_description saved;
	double killed_ns;
	pid_t recorder;

	load_kprof();
	recorder = run_in_background("kprofctl record --hz 10M --only 'fixture_*' -o killed.data 2>/dev/null");
	wait_until("test -e killed.data");
	fixture(FIXTURE_LADDER, 9);
	usleep(3500000);
	killed_ns = now_ns();
	finish(recorder, SIGKILL);

	EXPECT_STREQ("", run("cat " TRACING "enabled_functions"));
	file = run_json("kprofctl report --json killed.data");
	kernel = run_json("kprofctl dump >/dev/null && kprofctl report --json");
	EXPECT_EXACTLY(9, number(function(file, "fixture_10"), "/calls"));
	EXPECT_EXACTLY(9, number(function(kernel, "fixture_10"), "/calls"));
	saved = kprof_profile_read("killed.data", false, NULL)->capture;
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

TEST(the_module_and_the_tool_have_one_version)
{
	load_kprof();
	EXPECT_STREQ(run("kprofctl --version"), run("echo kprofctl $(cat /sys/module/kprof/version)"));
}

static int refusal_of(struct kprof_link *link)
{
	g_autoptr(GError) error = NULL;

	return kprof_link_send(link, NULL, NULL, &error) ? 0 : kprof_link_errno(link);
}

TEST(the_policy_is_strict)
{
	struct kprof_link *link;
	struct nl_msg *request;

	load_kprof();
	link = kprof_link_open(NULL);
	kprof_link_begin(link, KPROF_CMD_START);
	EXPECT_EQ(EINVAL, refusal_of(link));
	nla_put_u32(kprof_link_begin(link, KPROF_CMD_START), KPROF_A_HZ, KPROF_MAX_HZ + 1);
	EXPECT_EQ(ERANGE, refusal_of(link));
	nla_put_u8(kprof_link_begin(link, KPROF_CMD_START), KPROF_A_HZ, 1);
	EXPECT_EQ(EINVAL, refusal_of(link));
	nla_put_u32(kprof_link_begin(link, KPROF_CMD_STATUS), KPROF_A_HZ, 1);
	EXPECT_EQ(EINVAL, refusal_of(link));
	nla_put_u32(kprof_link_begin(link, KPROF_CMD_RESET), KPROF_A_MAX + 1, 1);
	EXPECT_EQ(EINVAL, refusal_of(link));
	kprof_link_begin(link, 99);
	EXPECT_EQ(EOPNOTSUPP, refusal_of(link));

	request = kprof_link_begin(link, KPROF_CMD_READ);
	nla_put_u32(request, KPROF_A_ID, 12345);
	nla_put_u32(request, KPROF_A_TABLE, KPROF_TABLE_PATHS);
	EXPECT_EQ(ESTALE, refusal_of(link));
}

TEST_HARNESS_MAIN
