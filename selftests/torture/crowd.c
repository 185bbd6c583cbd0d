// SPDX-License-Identifier: GPL-2.0
/* Each engine on eight CPUs, and what each of them costs in memory. */
#include "support/each_engine.h"

#define CPUS	8

TEST_F(engine, every_cpu_is_profiled)
{
	unsigned int rounds = 50 + scaled(500);
	struct json_object *report;
	pid_t workers[CPUS];

	start(narrowed(variant->engine));
	for (int cpu = 0; cpu < CPUS; cpu++) {
		workers[cpu] = fork();
		if (workers[cpu])
			continue;
		for (unsigned int i = 0; i < rounds; i++) {
			move_to_cpu((int)(cpu + i / 10) % CPUS);
			do_known_work(1);
		}
		_exit(0);
	}
	for (int cpu = 0; cpu < CPUS; cpu++)
		EXPECT_EQ(0, finish(workers[cpu], 0));
	report = stop_and_report();
	EXPECT_EXACTLY(CPUS, number(report, "/cpus"));
	EXPECT_TRUE(variant->engine->saw(report, CPUS * rounds));
}

TEST_F(engine, an_offline_cpu_among_the_others)
{
	struct json_object *report;

	write_file("/sys/devices/system/cpu/cpu3/online", "0");
	start(narrowed(variant->engine));
	move_to_cpu(CPUS - 1);
	do_known_work(100);
	report = stop_and_report();
	write_file("/sys/devices/system/cpu/cpu3/online", "1");
	EXPECT_EXACTLY(CPUS - 1, number(report, "/cpus"));
	EXPECT_TRUE(variant->engine->saw(report, 100));
}

static double capture_kib(const struct engine *engine, int cpus)
{
	double before_kib, used_kib;

	sleep(1);
	before_kib = kernel_memory_kib();
	run("kprofctl start %s -C 0-%d", narrowed(engine), cpus - 1);
	used_kib = kernel_memory_kib() - before_kib;
	run("kprofctl reset");
	return used_kib;
}

TEST_F(engine, memory_follows_the_cpus)
{
	int cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
	double one_kib = capture_kib(variant->engine, 1);
	double each_kib = (capture_kib(variant->engine, cpus) - one_kib) / (cpus - 1);

	TH_LOG("%.0f KiB for each CPU, and %.0f KiB besides", each_kib, one_kib - each_kib);
	EXPECT_GT(each_kib, 128);
	EXPECT_LT(each_kib, 16 << 10);
}

TEST_HARNESS_MAIN
