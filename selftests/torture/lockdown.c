// SPDX-License-Identifier: GPL-2.0
/* Lockdown cannot be lifted, so this is the last program of its guest. */
#include "lib/test.h"
#include "support/torture.h"

#define LOCKDOWN	"/sys/kernel/security/lockdown"

TEST(lockdown_is_honoured_and_explained)
{
	load_kprof();
	run("mount -t securityfs none /sys/kernel/security");
	write_file(LOCKDOWN, "integrity");
	start(narrowed(&exact_engine));
	do_known_work(10);
	EXPECT_TRUE(exact_engine.saw(stop_and_report(), 10));

	write_file(LOCKDOWN, "confidentiality");
	EXPECT_TRUE(is_refused("confidentiality mode", "kprofctl start"));
	EXPECT_TRUE(is_refused("confidentiality mode", "kprofctl record --hz 10M -d 1"));

	run("kprofctl reset && rmmod kprof");
	EXPECT_NE(0, try_run("insmod \"$MODULES/kprof.ko\"").status);
	EXPECT_TRUE(is_refused("sign kprof.ko", "kprofctl start"));
}

TEST_HARNESS_MAIN
