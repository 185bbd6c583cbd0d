// SPDX-License-Identifier: GPL-2.0
/* The exact engine's added cost per call, beside function_graph's. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/support.h"
#include "lib/workloads.h"

#define TIMELINE_RUNS 10

/* function_graph is too slow for full-length runs. */
static unsigned int rounds_of(const struct workload *workload)
{
	return workload->rounds / 5;
}

static double time_once(const struct workload *workload)
{
	double start_ns = now_ns();

	workload->run(rounds_of(workload));
	return now_ns() - start_ns;
}

/* The second run, so that caches and kprof's tree are warm. */
static double time_warm(const struct workload *workload)
{
	time_once(workload);
	return time_once(workload);
}

/* Of this process and its children. A short report, as more memory would mean longer forks. */
static double count_calls(const struct workload *workload, unsigned int runs)
{
	start(keep(g_strdup_printf("--hz 10M -p %d", getpid())));
	while (runs--)
		time_once(workload);
	return number(run_json("kprofctl stop && kprofctl dump >/dev/null && kprofctl report --json --top 1"),
		      "/calls/entries");
}

/* The recorder shares the CPU, and drains for as long as the workload runs. */
static double time_on_timeline(const struct workload *workload, struct json_object **report)
{
	pid_t recorder = run_in_background("kprofctl record --timeline >tool.log 2>&1");
	double total_ns = 0;

	wait_until("grep -q until tool.log");
	time_once(workload);
	for (int i = 0; i < TIMELINE_RUNS; i++)
		total_ns += time_once(workload);
	if (finish(recorder, SIGINT))
		fail("record failed: %s", run("cat tool.log"));
	*report = run_json("kprofctl report --json --top 1");
	return total_ns / TIMELINE_RUNS;
}

int main(void)
{
	double truth_ns = time_vfs_write_ns();

	if (chdir(g_get_tmp_dir()))
		fail("cannot enter %s", g_get_tmp_dir());
	printf("%-17s %10s %15s %12s %6s %12s %6s %11s %8s\n", "ADDED PER CALL", "CALLS",
	       "FUNCTION_GRAPH", "KPROF", "RATIO", "TIMELINE", "RATIO", "BYTES/CALL", "DROPPED");
	for (const struct workload *workload = workloads; workload->name; workload++) {
		double plain_ns = time_warm(workload), kprof_ns, timeline_ns, graph_ns;
		struct json_object *report;
		/* In the difference, the calls that start and stop make cancel out. */
		double calls = (count_calls(workload, 3) - count_calls(workload, 1)) / 2;

		start("--hz 10M");
		kprof_ns = time_warm(workload) - plain_ns;
		run("kprofctl reset");
		timeline_ns = time_on_timeline(workload, &report) - plain_ns;
		write_file(TRACING "current_tracer", "function_graph");
		graph_ns = time_warm(workload) - plain_ns;
		write_file(TRACING "current_tracer", "nop");
		printf("%-17s %10.0f %12.1f ns %9.1f ns %5.1fx %9.1f ns %5.1fx %11.2f %8.0f\n",
		       workload->name, calls, graph_ns / calls, kprof_ns / calls, graph_ns / kprof_ns,
		       timeline_ns / calls, graph_ns / timeline_ns,
		       strtod(run("stat -c %%s kprof.data"), NULL) / number(report, "/calls/entries"),
		       number(report, "/calls/off_timeline"));
		fflush(stdout);
	}

	start("--hz 10M");
	pipe_workload(20000);
	printf("vfs_write in the pipe loop: %.0f ns unprofiled, %.0f ns by kprof\n", truth_ns,
	       per_call(stop_and_report(), "vfs_write", "/total_ns"));
	run("rm -f kprof.data* tool.log && rmmod kprof");
	return 0;
}
