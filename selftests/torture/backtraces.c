// SPDX-License-Identifier: GPL-2.0
/* What the kernel prints during an exact capture is what it prints without one. */
#include <fcntl.h>
#include <sys/ioctl.h>

#include "fixture/mishaps.h"
#include "lib/test.h"

/* The frames that the unwinder vouches for, from mishap_middle outwards. */
static const char *backtrace_of(enum mishap mishap)
{
	pid_t victim = fork();

	if (!victim)
		_exit(ioctl(open("/dev/kprof_mishaps", O_RDWR), FIXTURE_REQUEST(mishap)));
	finish(victim, 0);
	return run("dmesg --read-clear --notime | sed -n '/^ mishap_middle/,/^ entry_SYSCALL/p' | grep -v '?'");
}

static bool prints_the_truth(enum mishap mishap)
{
	const char *truth, *printed;

	load_kprof();
	run("test -e /dev/kprof_mishaps || insmod \"$MODULES/selftests/fixture/kprof_mishaps.ko\"");
	truth = backtrace_of(mishap);
	start("--hz 10M --only 'mishap_*,*_ioctl'");
	printed = backtrace_of(mishap);
	if (number(function(stop_and_report(), "mishap_inner"), "/calls") != 1)
		fail("the mishap was not profiled");
	wait_until("rmmod kprof_mishaps");
	return contains(truth, " mishap_outer+") && contains(printed, truth);
}

TEST(from_a_warning)
{
	EXPECT_TRUE(prints_the_truth(MISHAP_WARN));
}

TEST(from_an_nmi)
{
	EXPECT_TRUE(prints_the_truth(MISHAP_NMI));
}

/* Last in its guest, since an oops turns lockdep and tracing off. */
TEST(from_an_oops)
{
	write_file("/proc/sys/kernel/panic_on_oops", "0");
	EXPECT_TRUE(prints_the_truth(MISHAP_OOPS));
	write_file("/proc/sys/kernel/panic_on_oops", "1");
}

TEST_HARNESS_MAIN
