// SPDX-License-Identifier: GPL-2.0
/* The exact engine's added cost per call, beside function_graph's. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/support.h"
#include "lib/workloads.h"

#define RUNS		5
#define RECORDED_RUNS	10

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

static double time_mean(const struct workload *workload, unsigned int runs)
{
	double sum_ns = 0;

	for (unsigned int i = 0; i < runs; i++)
		sum_ns += time_once(workload);
	return sum_ns / runs;
}

/* Once kprof has grown its tree and named the paths, and a real CPU has woken from the pause. */
static double time_warm(const struct workload *workload)
{
	time_once(workload);
	usleep(250000);
	time_once(workload);
	return time_mean(workload, RUNS);
}

struct measures {
	double calls;
	double unloaded_ns, loaded_ns, corrected_ns;
	double exact_ns, timeline_ns, record_ns, graph_ns;
	double bytes_per_call, dropped;
};

/* Of this process and its children. A short report, as more memory would mean longer forks. */
static void add_profile(struct measures *measures, const struct workload *workload,
			unsigned int runs, double factor)
{
	struct json_object *report;

	start(keep(g_strdup_printf("--hz 10M -p %d", getpid())));
	time_mean(workload, runs);
	report = run_json("kprofctl stop && kprofctl dump >/dev/null && kprofctl report --json --top 1");
	measures->calls += factor * number(report, "/calls/entries");
	measures->corrected_ns += factor * (number(report, "/domains/kernel/ns") +
					    number(report, "/domains/user/ns"));
}

static double time_under(const char *options, const struct workload *workload)
{
	double ns;

	start(options);
	ns = time_warm(workload);
	run("kprofctl reset");
	return ns;
}

/* The recorder shares the CPU, and drains for as long as the workload runs. */
static void time_recorder(struct measures *measures, const struct workload *workload)
{
	pid_t recorder = run_in_background("kprofctl record --timeline >tool.log 2>&1");
	struct json_object *report;

	wait_until("grep -q until tool.log");
	time_once(workload);
	measures->record_ns = time_mean(workload, RECORDED_RUNS);
	if (finish(recorder, SIGINT))
		fail("record failed: %s", run("cat tool.log"));
	report = run_json("kprofctl report --json --top 1");
	measures->dropped = number(report, "/calls/off_timeline");
	measures->bytes_per_call = strtod(run("stat -c %%s kprof.data && rm kprof.data* tool.log"), NULL) /
				   number(report, "/calls/entries");
}

static struct measures measure(const struct workload *workload)
{
	struct measures measures = { .unloaded_ns = time_warm(workload) };

	/* In the difference, what start and stop do cancels out. */
	add_profile(&measures, workload, RUNS + 1, 1.0 / RUNS);
	add_profile(&measures, workload, 1, -1.0 / RUNS);
	measures.exact_ns = time_under("--hz 10M", workload);
	measures.timeline_ns = time_under("--timeline", workload);
	time_recorder(&measures, workload);
	measures.loaded_ns = time_warm(workload);
	run("rmmod kprof");

	write_file(TRACING "current_tracer", "function_graph");
	measures.graph_ns = time_warm(workload);
	write_file(TRACING "current_tracer", "nop");
	return measures;
}

static void print_cost(const struct measures *measures, double ns)
{
	printf(" %6.1f ns %5.1fx", (ns - measures->unloaded_ns) / measures->calls,
	       (measures->graph_ns - measures->unloaded_ns) / (ns - measures->unloaded_ns));
}

int main(void)
{
	if (chdir(g_get_tmp_dir()))
		fail("cannot enter %s", g_get_tmp_dir());
	printf("%-17s %14s %16s %16s %16s %6s %8s %10s %8s\n", "ADDED PER CALL", "FUNCTION_GRAPH",
	       "EXACT", "TIMELINE", "RECORDED", "BYTES", "DROPPED", "CORRECTED", "LOADED");
	for (const struct workload *workload = workloads; workload->name; workload++) {
		struct measures measures = measure(workload);
		double plain_ns = measures.unloaded_ns;

		printf("%-17s %11.1f ns", workload->name, (measures.graph_ns - plain_ns) / measures.calls);
		print_cost(&measures, measures.exact_ns);
		print_cost(&measures, measures.timeline_ns);
		print_cost(&measures, measures.record_ns);
		printf(" %6.2f %8.0f %+9.1f%% %+7.1f%%\n", measures.bytes_per_call, measures.dropped,
		       100 * (measures.corrected_ns / plain_ns - 1),
		       100 * (measures.loaded_ns / plain_ns - 1));
		fflush(stdout);
	}
	puts("CORRECTED: the profile's time for the workload; LOADED: its time with no capture; both against no module");

	printf("vfs_write in the pipe loop: %.0f ns unprofiled, ", time_vfs_write_ns());
	start("--hz 10M");
	pipe_workload(20000);
	printf("%.0f ns by kprof\n", per_call(stop_and_report(), "vfs_write", "/total_ns"));
	run("rm kprof.data && rmmod kprof");
	return 0;
}
