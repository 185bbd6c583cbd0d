// SPDX-License-Identifier: GPL-2.0
/* Naming code, and selecting it by name. */
#include "lib/test.h"

static struct json_object *profile_reloads(const char *options)
{
	start(options);
	reload_twins("red blue red blue red");
	return stop_and_report();
}

TEST(modules_that_came_and_went_keep_their_names)
{
	struct json_object *report = profile_reloads("--hz 10M");

	EXPECT_EXACTLY(3, number(function(report, "red_work"), "/calls"));
	EXPECT_EXACTLY(2, number(function(report, "blue_work"), "/calls"));
	EXPECT_STREQ("kprof_blue", text(function(report, "blue_work"), "/image"));

	report = profile_reloads("--hz 5k");
	EXPECT_NEAR(12e6, number(function(report, "red_work"), "/self_ns"), 1.2e6);
	EXPECT_NEAR(8e6, number(function(report, "blue_work"), "/self_ns"), 9e5);
	EXPECT_NEAR(4e6, number(function(report, "blue_init"), "/self_ns"), 6e5);
}

TEST(a_name_also_selects_its_clones)
{
	char *clone = g_strchomp(run("grep -m1 '^[a-z].*\\.constprop\\.0$' /sys/kernel/tracing/available_filter_functions"));
	char *name = keep(g_strndup(clone, strcspn(clone, ".")));

	start(keep(g_strconcat("--hz 10M --only ", name, NULL)));
	EXPECT_CONTAINS(clone, run("cat /sys/kernel/tracing/enabled_functions"));
	run("kprofctl reset");
	EXPECT_STREQ("", run("cat /sys/kernel/tracing/enabled_functions"));
}

TEST(a_module_name_selects_within_that_module)
{
	struct json_object *report;

	start("--hz 10M --only 'kprof_fixture:*' --latency kprof-fixture.ko:fixture_parent");
	fixture(FIXTURE_LADDER, 7);
	report = stop_and_report();
	EXPECT_EXACTLY(14, number(function(report, "fixture_child"), "/calls"));
	for (struct json_object **row = elements(report, "/functions"); *row; row++)
		EXPECT_STREQ("kprof_fixture", text(*row, "/image"));
	EXPECT_EXACTLY(7, number(run_json("kprofctl report --view latency --json"), "/latency/0/calls"));

	EXPECT_TRUE(is_refused("matches no function of a loaded module",
			       "kprofctl start --hz 10M --only kprof_fixture:vfs_read"));
	EXPECT_TRUE(is_refused("matches no traceable", "kprofctl start --hz 10M --only kernel:memcpy"));
	EXPECT_TRUE(is_refused("drop the module", "kprofctl start --hz 10M --skip kernel:vfs_read"));
	write_file("/proc/sys/kernel/kptr_restrict", "2");
	EXPECT_TRUE(is_refused("kptr_restrict", "kprofctl start --hz 10M --only kernel:vfs_read"));
	write_file("/proc/sys/kernel/kptr_restrict", "0");
}

TEST_HARNESS_MAIN
