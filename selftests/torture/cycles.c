// SPDX-License-Identifier: GPL-2.0
/* Starting, stopping, loading and unloading, over and over. */
#include "capture/drain.h"
#include "support/direct.h"
#include "support/each_engine.h"

/* What the kernel's own caches may keep. */
#define SLACK_KIB	1024

static void cycle(struct kprof_link *link, const struct kprof_settings *settings)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();
	struct kprof_call_counts calls;
	int err = try_start(link, settings);

	do_known_work(1);
	if (err || try_command(link, KPROF_CMD_STOP) || !kprof_drain_counts(link, profile, NULL) ||
	    try_command(link, KPROF_CMD_MARK_SAVED))
		fail("a cycle failed: %s", g_strerror(err ?: kprof_link_errno(link)));
	calls = kprof_profile_counts(profile).calls;
	if (calls.entries != calls.returns + calls.open + calls.missed)
		fail("the calls do not add up");
}

static void work(void)
{
	fixture(FIXTURE_RECURSE, 50);
	fixture(FIXTURE_SLEEP, 5);
}

/* KASAN holds on to freed memory, so there it is left to kmemleak. */
static bool has_kept_nothing(double before_kib)
{
	double kept_kib = SLACK_KIB;

	/* kfree_rcu() takes several rounds of five seconds. */
	for (int round = 0; round < 6 && kept_kib >= SLACK_KIB; round++) {
		sleep(5);
		kept_kib = kernel_memory_kib() - before_kib;
	}
	fprintf(stderr, "# kernel memory changed by %.0f KiB\n", kept_kib);
	return is_slow_guest() || kept_kib < SLACK_KIB;
}

TEST_F(engine, start_and_stop)
{
	struct kprof_settings *settings = parse_settings(narrowed(variant->engine));
	struct kprof_link *link = open_link();
	double before_kib;

	repeat_in_background(work);
	cycle(link, settings);
	before_kib = kernel_memory_kib();
	for (unsigned int i = scaled(250); i--;)
		cycle(link, settings);
	EXPECT_TRUE(has_kept_nothing(before_kib));
	end_background();

	run("kprofctl reset");
	EXPECT_STREQ("", run("grep -F '[kprof]' /proc/vmallocinfo; cat " TRACING "enabled_functions"));
}

TEST_F(engine, load_and_unload)
{
	struct kprof_settings *settings = parse_settings(narrowed(variant->engine));
	double before_kib = kernel_memory_kib();

	repeat_in_background(work);
	for (unsigned int i = scaled(50); i--;) {
		struct kprof_link *link kprof_auto(kprof_link) = open_link();

		cycle(link, settings);
		wait_until("rmmod kprof");
		load_kprof();
	}
	end_background();
	EXPECT_TRUE(has_kept_nothing(before_kib));
}

TEST_HARNESS_MAIN
