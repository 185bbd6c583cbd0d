// SPDX-License-Identifier: GPL-2.0
/* Each engine on two CPUs, amid everything that could upset it. */
#include <sched.h>

#include "lib/bpf.h"
#include "support/each_engine.h"

static void stress_kernel(void)
{
	run("stress-ng --timeout %u --fork 1 --vfork 1 --pipe 1 --switch 1 --sock 1 --signal 1 --timer 1 --timer-freq 500 --mmap 1 --mmap-bytes 4M --vm 1 --vm-bytes 32M --dentry 1 --dentries 256",
	    scaled(120));
}

/* Not by stress-ng: its last thread may outlive its argument, and crash. */
static void churn_threads(void)
{
	start_sleepers(32);
	wake_sleepers();
}

static void replug_cpu(void)
{
	set_second_cpu(false);
	set_second_cpu(true);
}

static void churn_code(void)
{
	reload_twins("red blue");
	run_fleeting_bpf("churn", 1000);
}

static void recurse_and_shrink(void)
{
	for (int i = 0; i < 100; i++)
		fixture(FIXTURE_RECURSE_AND_SPIN, 300);
	write_file("/proc/sys/vm/drop_caches", "2");
	usleep(500000);
}

static void look_on(void)
{
	run("kprofctl status && kprofctl dump -o onlooker.data");
	if (!is_refused("already running", "kprofctl start"))
		fail("a second capture started");
	sleep(1);
}

TEST_F(engine, everything_at_once)
{
	double end_ns;
	struct json_object *report;
	unsigned int rounds = 0;

	/* At nice 19 this load starves it as an RCU reader, under function_graph too. */
	run("pgrep -x khugepaged | xargs -r renice 0 -p");
	start(variant->engine->options);
	end_ns = now_ns() + scaled(120) * 1e9;
	fixture(FIXTURE_INTERRUPTS, 5000000);
	repeat_in_background(stress_kernel);
	repeat_in_background(churn_threads);
	repeat_in_background(replug_cpu);
	repeat_in_background(churn_code);
	repeat_in_background(recurse_and_shrink);
	repeat_in_background(look_on);
	/* The other CPU does not capture for a moment each time that it comes back. */
	move_to_cpu(0);
	for (; rounds < 100 || now_ns() < end_ns; rounds++)
		do_known_work(1);
	end_background();
	fixture(FIXTURE_INTERRUPTS, 0);

	report = stop_and_report();
	EXPECT_TRUE(variant->engine->saw(report, rounds));
	TH_LOG("%.0f calls, %.0f lost, %.0f cut; %s", member(report, "/calls") ?
	       number(report, "/calls/entries") : 0, number(report, "/lost"), number(report, "/cut"),
	       g_strchomp(run("kprofctl status | grep paths")));
}

TEST_F(engine, twenty_thousand_sleepers)
{
	unsigned int count = scaled(is_slow_guest() ? 2000 : 20000);
	struct json_object *report;

	write_file("/proc/sys/kernel/threads-max", "100000");
	start(variant->engine->hooks_calls ?
	      keep(g_strconcat(narrowed(variant->engine), " --only '*pipe_read,vfs_read'", NULL)) :
	      variant->engine->options);
	start_sleepers(count);
	do_known_work(100);
	report = stop_and_report();
	EXPECT_TRUE(variant->engine->saw(report, 100));
	if (variant->engine->hooks_calls)
		EXPECT_EXACTLY(count, number(function(report, "fixture_tail_c"), "/calls"));

	/* They wake into a capture that has never seen them, and the module goes after that. */
	start(narrowed(variant->engine));
	wake_sleepers();
	stop_and_report();
	wait_until("rmmod kprof");
}

static void spin_in_real_time(void)
{
	if (sched_getscheduler(0) == SCHED_OTHER) {
		move_to_cpu(1);
		if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
			fail("cannot become a real-time task");
		write_file("spinning", "");
	}
	fixture(FIXTURE_LADDER, 100);
}

TEST_F(engine, a_real_time_spinner_during_stop)
{
	/* On PREEMPT_RT, RCU and timers have threads, and the kernel stalls by itself if they starve. */
	if (strstr(run("uname -v"), "PREEMPT_RT"))
		run("grep -lE '^(rcu[cb_]|ktimers|irq_work)' /proc/[0-9]*/comm | cut -d/ -f3 | xargs -n1 chrt -f -p 2");
	start(narrowed(variant->engine));
	repeat_in_background(spin_in_real_time);
	move_to_cpu(0);
	wait_until("test -e spinning && rm spinning");
	do_known_work(100);
	EXPECT_TRUE(variant->engine->saw(stop_and_report(), 100));
	end_background();
}

/* Of dump_stack(), the first frame is the printer's own return, which has to stay hooked. */
#define ALL_BUT_FIRST_FRAMES	"dmesg --read-clear --notime | sed '/^Call Trace:/,+2d'"

static void make_calls(void)
{
	move_to_cpu(1);
	fixture(FIXTURE_RECURSE, 8);
	fixture(FIXTURE_TAIL_CALLS, 8);
}

TEST(backtraces_from_nmis_that_land_anywhere)
{
	struct json_object *report;

	start("--hz 10M --only 'fixture_*'");
	repeat_in_background(make_calls);
	move_to_cpu(0);
	run("dmesg --console-off");
	for (unsigned int i = scaled(2000); i--;) {
		write_file("/proc/sysrq-trigger", "l");
		if (i % 20 == 0)
			EXPECT_STREQ("", run(ALL_BUT_FIRST_FRAMES " | grep -C9 -E 'WARNING|BUG|^ kprof_hooked_return' || true"));
	}
	run("dmesg --console-on");
	end_background();
	report = stop_and_report();
	EXPECT_EXACTLY(number(function(report, "fixture_tail_c"), "/calls"),
		       number(function(report, "fixture_recurse"), "/calls"));
}

static const char *contested_options;

static void compete(void)
{
	const char *const commands[] = { "start %s", "record -d 100ms %s -o $$.data", "stop", "reset",
					 "status", "dump -o $$.data" };
	g_auto(GStrv) parts = g_strsplit(commands[g_random_int() % G_N_ELEMENTS(commands)], "%s", 2);
	g_autofree char *command = g_strjoinv(contested_options, parts);
	struct outcome outcome = try_run("kprofctl %s", command);

	if (outcome.status > 1 ||
	    (outcome.status && !g_regex_match_simple("already running|never saved|no capture|has discarded|still leaving", outcome.err, 0, 0)))
		fail("'%s' ended with %d: %s", command, outcome.status, outcome.err);
}

TEST_F(engine, several_kprofctl_at_once)
{
	contested_options = narrowed(variant->engine);
	for (int i = 0; i < 4; i++) {
		g_random_set_seed(i);
		repeat_in_background(compete);
	}
	sleep(scaled(60));
	end_background();
	run("for file in *.data; do ! test -e $file || kprofctl report $file || exit; done; rm -f *.data*");

	start(contested_options);
	do_known_work(100);
	EXPECT_TRUE(variant->engine->saw(stop_and_report(), 100));
}

TEST_HARNESS_MAIN
