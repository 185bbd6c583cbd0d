// SPDX-License-Identifier: GPL-2.0
/* The guard around 'make bench KERNEL=host', with this guest as the user's machine. */
#include "lib/test.h"

#define ON_HOST		"\"$MODULES\"/../../selftests/bench/on-host "
#define FIXTURE_MODULE	"\"$MODULES/selftests/fixture/kprof_fixture.ko\""

TEST(a_profile_or_probe_of_the_user_is_left_alone)
{
	start("-e timer");
	EXPECT_TRUE(is_refused("remove kprof's modules", ON_HOST "kprofctl reset"));
	EXPECT_CONTAINS("running", run("kprofctl status"));
	run("kprofctl reset && rmmod kprof kprof_fixture");

	write_file(TRACING "kprobe_events", "p:mine vfs_write\n");
	EXPECT_TRUE(is_refused("ftrace has", ON_HOST "true"));
	EXPECT_CONTAINS("mine", run("cat " TRACING "kprobe_events"));
	write_file(TRACING "kprobe_events", "");
	run("insmod " FIXTURE_MODULE);
}

TEST(a_benchmark_that_fails_leaves_nothing_behind)
{
	struct outcome outcome;

	write_file("failing",
		   "insmod \"$MODULES/kprof.ko\" && kprofctl start -e timer && touch \"$TMPDIR/left\" || exit\n"
		   "cd " TRACING "\n"
		   "echo 'r vfs_write' >kprobe_events && echo 1 >events/kprobes/enable || exit\n"
		   "echo vfs_read >set_ftrace_filter && echo function_graph >current_tracer || exit\n"
		   "sleep infinity >/dev/null 2>&1 &\n"
		   "exit 3\n");
	run("rmmod kprof_fixture");
	outcome = try_run(ON_HOST "sh \"$PWD/failing\"");
	EXPECT_EQ(3, outcome.status);
	wait_until("! grep -qs '^sleep' /proc/[0-9]*/cmdline");
	EXPECT_STREQ("nop\n", run("cd " TRACING " && grep -hv '^#' current_tracer kprobe_events set_ftrace_filter"));
	EXPECT_STREQ("", run("ls /dev/shm; grep ^kprof /proc/modules; insmod " FIXTURE_MODULE));
}

TEST_HARNESS_MAIN
