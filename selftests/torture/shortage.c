// SPDX-License-Identifier: GPL-2.0
/* Running out of memory and of shadow stacks. Needs one CPU, and under 1 GiB. */
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>

#include "support/each_engine.h"
#include "lib/workloads.h"

TEST(a_buffer_that_does_not_fit_is_refused)
{
	load_kprof();
	EXPECT_TRUE(is_refused("not enough memory", "kprofctl start --buffer 1G"));
	EXPECT_STREQ("no capture\n", run("kprofctl status"));
}

#define WATERMARKS	"/proc/sys/vm/watermark_scale_factor"

/* High watermarks leave nothing available while much is free, so the test itself cannot starve. */
static int use_up_memory(void)
{
	int balloon = memfd_create("balloon", MFD_CLOEXEC);
	off_t size = 0;

	write_file(WATERMARKS, "3000");
	while (meminfo_kib("MemAvailable") > 0) {
		if (fallocate(balloon, 0, size, 2 << 20))
			fail("cannot fill the memory");
		size += 2 << 20;
	}
	return balloon;
}

TEST_F(engine, trees_stop_growing_before_memory_ends)
{
	double before_kib;
	int balloon;

	start(variant->engine->options);
	balloon = use_up_memory();
	before_kib = meminfo_kib("VmallocUsed");
	do_known_work(20);
	for (const struct workload *workload = workloads; workload->name; workload++)
		workload->run(workload->rounds / 100);
	EXPECT_LT(meminfo_kib("VmallocUsed"), before_kib + 256);
	close(balloon);
	write_file(WATERMARKS, "10");
	EXPECT_TRUE(variant->engine->saw(stop_and_report(), 20));
}

/* Real-time threads on the only CPU keep the worker that refills the pool from running. */
TEST(tasks_without_a_shadow_stack_are_counted)
{
	const unsigned int threads = 600;
	struct json_object *report;

	start("--hz 10M --only 'fixture_tail_*'");
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 90 }));
	start_sleepers(threads);
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){}));
	wake_sleepers();
	report = stop_and_report();

	EXPECT_EXACTLY(threads, number(function(report, "fixture_tail_c"), "/calls"));
	EXPECT_GT(number(report, "/calls/missed"), 0);
	EXPECT_TRUE(has_note(report, "counted but not timed"));
}

TEST_HARNESS_MAIN
