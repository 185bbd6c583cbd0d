// SPDX-License-Identifier: GPL-2.0
/* Each engine across suspend to memory and hibernation. Needs a guest made with 'run -s'. */
#include "support/each_engine.h"

#define ASLEEP_SECONDS	8

static void suspend(void)
{
	write_file("/sys/class/rtc/rtc0/wakealarm", "0");
	write_file("/sys/class/rtc/rtc0/wakealarm", "+" G_STRINGIFY(ASLEEP_SECONDS));
	write_file("/sys/power/mem_sleep", "deep");
	write_file("/sys/power/state", "mem");
}

/* The machine boots afresh, with its cycle clock at zero, and then loads the image. */
static void hibernate(void)
{
	write_file("/sys/power/disk", "reboot");
	write_file("/sys/power/state", "disk");
}

static void work_lightly(void)
{
	fixture(FIXTURE_TAIL_CALLS, 100);
	fixture(FIXTURE_SLEEP, 10);
}

/* A clock that had jumped either way would spread them further. */
static bool samples_span_at_most(double duration_ns)
{
	struct json_object **sample = elements(run_json("kprofctl report --view samples --json"),
					       "/timeline");
	double first_ns = number(*sample, "/time_ns");

	while (sample[1])
		sample++;
	return number(*sample, "/time_ns") - first_ns <= duration_ns;
}

static bool outlasts(const struct engine *engine, void (*fall_asleep)(void))
{
	struct json_object *report;
	double most_ns;

	start(engine->options);
	repeat_in_background(work_lightly);
	move_to_cpu(0);
	do_known_work(50);
	fall_asleep();
	do_known_work(50);
	end_background();
	report = stop_and_report();

	/* The duration leaves out the sleep. */
	most_ns = 2 * number(report, "/duration_ns");
	for (struct json_object **row = elements(report, "/functions"); *row; row++)
		if (member(*row, "/total_ns") && number(*row, "/total_ns") > most_ns)
			fail("%s took %s ns", text(*row, "/name"), text(*row, "/total_ns"));
	if (member(report, "/events/0") && !samples_span_at_most(number(report, "/duration_ns")))
		fail("the samples' clock jumped");
	return engine->saw(report, 100);
}

TEST_F(engine, suspend_to_memory)
{
	EXPECT_TRUE(outlasts(variant->engine, suspend));
}

TEST_F(engine, hibernation)
{
	EXPECT_TRUE(outlasts(variant->engine, hibernate));
}

TEST_HARNESS_MAIN
