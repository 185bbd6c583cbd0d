// SPDX-License-Identifier: GPL-2.0
/* The life cycle of a capture, and the mistakes that can be made along it. */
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

static bool has_only_page_offsets(const char *path)
{
	uint64_t highest = highest_address(path);

	return highest > 0 && highest < 4096;
}

TEST(perfmon_may_sample_but_sees_no_addresses)
{
	load_kprof();
	run(WITH_PERFMON "kprofctl start");
	fixture(FIXTURE_SPLIT, 100);
	EXPECT_CONTAINS("fixture_share_60", run(WITH_PERFMON "kprofctl dump -o $TMPDIR/perfmon.data"));
	EXPECT_TRUE(has_only_page_offsets("/run/tmp/perfmon.data"));

	run("kprofctl dump");
	EXPECT_GT(highest_address("kprof.data"), 1ULL << 63);
	write_file("/proc/sys/kernel/kptr_restrict", "2");
	run("kprofctl dump");
	write_file("/proc/sys/kernel/kptr_restrict", "0");
	EXPECT_TRUE(has_only_page_offsets("kprof.data"));
}

TEST_HARNESS_MAIN
