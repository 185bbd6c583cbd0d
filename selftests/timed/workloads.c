// SPDX-License-Identifier: GPL-2.0
/* The README's commands, on real work and with default settings. */
#include <sys/stat.h>

#include "lib/test.h"
#include "lib/workloads.h"

TEST(copy_exec_and_tcp_at_10_mhz)
{
	struct json_object *report;
	double self_ns = 0;
	struct stat file;

	load_kprof();
	run("head -c 8M /dev/zero >original");
	EXPECT_CONTAINS("x slower", run("kprofctl start --hz 10000000 2>&1"));
	run("cp original copy");
	exec_workload(20);
	tcp_workload(500);
	EXPECT_CONTAINS("running: exact engine at 10 MHz", run("kprofctl status"));
	run("kprofctl stop");
	EXPECT_CONTAINS("SELF/CALL", run("kprofctl dump"));
	run("rmmod kprof");

	ASSERT_EQ(0, stat("kprof.data", &file));
	EXPECT_EQ(0600, file.st_mode & 07777);
	run("chown 65534 kprof.data");
	report = run_json("setpriv --reuid 65534 kprofctl report --json <kprof.data 2>&1");

	EXPECT_TRUE(is_accounted_for(report));
	EXPECT_EXACTLY(0, number(report, "/lost") + number(report, "/cut"));
	EXPECT_EXACTLY(500, number(function(report, "tcp_sendmsg"), "/calls"));
	EXPECT_GE(number(function(report, "load_elf_binary"), "/calls"), 21);
	EXPECT_GE(number(function(report, "shmem_write_begin"), "/calls"), 4);
	EXPECT_GT(number(function(report, "net_rx_action"), "/total_ns"), 0);
	EXPECT_EQ(40, strlen(text(report, "/build_ids/kernel")));
	for (struct json_object **row = elements(report, "/functions"); *row; row++) {
		self_ns += number(*row, "/self_ns");
		EXPECT_GE(number(*row, "/total_ns"), number(*row, "/self_ns"));
		EXPECT_STRNE("[unknown]", text(*row, "/name"));
	}
	EXPECT_NEAR(number(report, "/domains/kernel/ns"), self_ns, 1000);
}

TEST(all_time_is_somewhere)
{
	static const char *const parts[] = {
		"/domains/kernel/ns", "/domains/user/ns", "/domains/idle/ns", "/domains/kprof/ns",
		"/overhead/total_ns",
	};
	struct json_object *report;
	double sum_ns = 0;

	start("--hz 10M");
	switch_workload(5000);
	fault_workload(50);
	report = stop_and_report();
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		sum_ns += number(report, parts[i]);
	EXPECT_NEAR(number(report, "/duration_ns"), sum_ns, sum_ns / 50);
}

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
