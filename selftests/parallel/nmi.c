// SPDX-License-Identifier: GPL-2.0
/* The PMU path on x86, through the fixture's PMU and its real NMIs. */
#include "lib/test.h"
#include "lib/workloads.h"

#define PMU "/sys/module/kprof_pmu/parameters/"

static void load_pmu(const char *parameters)
{
	move_to_cpu(0);
	load_kprof();
	run("! test -d " PMU " || rmmod kprof_pmu; insmod \"$MODULES/selftests/fixture/kprof_pmu.ko\" %s",
	    parameters);
}

static void work_until_overflows(unsigned long count, const char *command)
{
	write_file(PMU "sending", "1");
	while (strtoul(run("%s; cat " PMU "overflows", command), NULL, 10) < count) {
		fixture(FIXTURE_LADDER_IRQS_OFF, 500);
		fixture(FIXTURE_TAIL_CALLS, 20000);
		tcp_workload(100);
	}
	write_file(PMU "sending", "0");
	usleep(50000);
}

TEST(nmis_land_anywhere_and_all_are_accounted_for)
{
	unsigned int in_drain = 0, in_hardirq = 0;
	struct json_object *report;

	load_pmu("");
	write_file(CHECK_UNWINDER, "1");
	start("-e cycles,timer -c 200000");
	work_until_overflows(20000, "kprofctl dump >/dev/null");
	report = stop_and_report();
	write_file(CHECK_UNWINDER, "0");

	EXPECT_EXACTLY(strtod(run("cat " PMU "overflows"), NULL), number(report, "/events/0/produced"));
	EXPECT_EXACTLY(number(report, "/events/0/kept") * 200000, number(report, "/events/0/weight"));
	/* These landed while the timer's sample was being stored. */
	EXPECT_GT(number(report, "/events/0/lost"), 0);
	EXPECT_GT(number(report, "/unwinds/checked"), 5000);
	EXPECT_EXACTLY(0, number(report, "/unwinds/mismatched"));
	/* Only an NMI sees code that runs with interrupts off. */
	EXPECT_GT(number(function(report, "fixture_100000"), "/events/cycles/samples"), 100);
	EXPECT_EXACTLY(0, number(function(report, "fixture_100000"), "/events/timer/samples"));

	for (char **line = g_strsplit(run("kprofctl report --view samples | grep ' cycles '"), "\n", -1);
	     *line; line++) {
		in_drain += !!strstr(*line, "kprof_tables_dump");
		in_hardirq += !!strstr(*line, "[hardirq]");
		ASSERT_EQ(NULL, strstr(*line, "exc_nmi"));
	}
	EXPECT_GT(in_drain, 0);
	EXPECT_GT(in_hardirq, 0);
}

TEST(nmis_beside_the_exact_engine)
{
	struct json_object *report;

	load_pmu("");
	start("--hz 10M --only 'fixture_*' -e cycles -c 1000");
	work_until_overflows(10000, "true");
	report = stop_and_report();

	EXPECT_GT(number(report, "/events/0/in_hook"), 100);
	EXPECT_GT(number(function(report, "fixture_100000"), "/events/cycles/samples"), 100);
	EXPECT_GE(number(function(report, "fixture_ladder"), "/events/cycles/total"),
		  number(function(report, "fixture_100000"), "/events/cycles/total"));
	EXPECT_EXACTLY(number(function(report, "fixture_ladder"), "/calls"),
		       number(function(report, "fixture_10"), "/calls"));
}

TEST(the_default_is_cycles_unless_the_pmu_is_faulty)
{
	load_pmu("");
	EXPECT_CONTAINS("sampler on cycles", run("kprofctl start 2>&1"));

	load_pmu("counts=0");
	EXPECT_TRUE(is_refused("opens but never counts", "kprofctl start -e cycles"));
	EXPECT_TRUE(is_refused("opens but never counts", "kprofctl stat -e cycles true"));
	EXPECT_CONTAINS("timer, because the cycle counter stays at zero", run("kprofctl start 2>&1"));

	load_pmu("interrupts=0");
	EXPECT_TRUE(is_refused("cannot interrupt", "kprofctl start -e cycles"));
	EXPECT_CONTAINS("timer, because there is no cycle counter that can", run("kprofctl start 2>&1"));
}

TEST(missing_and_shared_counters_are_shown)
{
	struct json_object *report;

	load_pmu("only_cpu=1");
	EXPECT_CONTAINS("cycles could not be armed on CPU 0", run("kprofctl start -e cycles 2>&1"));
	EXPECT_CONTAINS("no counter", run("kprofctl stat -e cycles true"));

	load_pmu("");
	start("-e cycles,instructions -C 0");
	fixture(FIXTURE_SPLIT, 5000);
	report = stop_and_report();
	EXPECT_TRUE(has_note(report, "instructions shared its counter"));
	EXPECT_LT(number(report, "/events/1/running_ns"), 0.9 * number(report, "/events/1/enabled_ns"));

	/* The module is removable only if no counter was left open. */
	run("kprofctl reset");
	EXPECT_TRUE(is_refused("-e 'branches': this machine has no such counter",
			       "kprofctl start -e cycles,branches"));
	run("rmmod kprof_pmu");
}

TEST_HARNESS_MAIN
