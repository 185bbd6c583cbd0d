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

TEST_HARNESS_MAIN
