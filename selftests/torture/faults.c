// SPDX-License-Identifier: GPL-2.0
/* Fails the allocations of a start, one at a time. Needs the debug kernel. */
#include <fcntl.h>

#include "support/direct.h"
#include "support/each_engine.h"

#define FAULTS	"/sys/kernel/debug/"

/* Returns whether the start made as many as @n allocations. */
static bool start_failing(unsigned int n, const struct kprof_settings *settings, unsigned int *refusals)
{
	struct kprof_link *link kprof_auto(kprof_link) = open_link();
	int countdown = open("/proc/thread-self/fail-nth", O_RDWR), err;
	char left[16] = "";

	dprintf(countdown, "%u", n);
	err = try_start(link, settings);
	if (pread(countdown, left, sizeof(left) - 1, 0) < 1 || pwrite(countdown, "0", 1, 0) < 1)
		fail("this kernel cannot inject faults");
	close(countdown);

	*refusals += !!err;
	do_known_work(1);
	if (try_command(link, KPROF_CMD_RESET))
		fail("no reset after allocation %u had failed", n);
	return !strtoul(left, NULL, 10);
}

TEST_F(engine, each_allocation_of_start_fails)
{
	const char *options = keep(g_strdup_printf("%s -p %d", narrowed(variant->engine), getpid()));
	struct kprof_settings *settings = parse_settings(options);
	unsigned int stride = 100 / scaled(100), n = 1, refusals = 0;

	/* Single pages are left alone: vmalloc() takes thousands, and fails by its first allocation too. */
	run("cd " FAULTS " && for kind in failslab fail_page_alloc; do echo N >$kind/ignore-gfp-wait; echo 0 >$kind/verbose; done");
	run("dmesg --console-off");
	while (start_failing(n, settings, &refusals))
		n += MAX(stride, 1);
	run("dmesg --console-on");
	TH_LOG("%u allocations, in steps of %u; %u refusals", n, stride, refusals);
	EXPECT_GT(refusals, 0);
	/* vmalloc() complains of its failures with a backtrace. */
	EXPECT_STREQ("", run("dmesg --read-clear | grep -A40 -E 'WARNING|BUG' || true"));

	start(options);
	do_known_work(100);
	EXPECT_TRUE(variant->engine->saw(stop_and_report(), 100));
	wait_until("rmmod kprof");
}

TEST_HARNESS_MAIN
