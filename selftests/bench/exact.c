// SPDX-License-Identifier: GPL-2.0
/* The exact engine's added cost per call, beside function_graph's. */
#include <stdio.h>
#include <unistd.h>

#include "lib/support.h"
#include "lib/workloads.h"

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

int main(void)
{
	double truth_ns = time_vfs_write_ns();

	printf("%-17s %10s %12s %15s %6s\n", "ADDED PER CALL", "CALLS", "KPROF", "FUNCTION_GRAPH",
	       "RATIO");
	for (const struct workload *workload = workloads; workload->name; workload++) {
		double plain_ns = time_warm(workload), kprof_ns, graph_ns;
		/* In the difference, the calls that start and stop make cancel out. */
		double calls = (count_calls(workload, 3) - count_calls(workload, 1)) / 2;

		start("--hz 10M");
		kprof_ns = time_warm(workload) - plain_ns;
		run("kprofctl reset");
		write_file(TRACING "current_tracer", "function_graph");
		graph_ns = time_warm(workload) - plain_ns;
		write_file(TRACING "current_tracer", "nop");
		printf("%-17s %10.0f %9.1f ns %12.1f ns %5.1fx\n", workload->name, calls,
		       kprof_ns / calls, graph_ns / calls, graph_ns / kprof_ns);
		fflush(stdout);
	}

	start("--hz 10M");
	pipe_workload(20000);
	printf("vfs_write in the pipe loop: %.0f ns unprofiled, %.0f ns by kprof\n", truth_ns,
	       per_call(stop_and_report(), "vfs_write", "/total_ns"));
	run("rmmod kprof");
	return 0;
}
