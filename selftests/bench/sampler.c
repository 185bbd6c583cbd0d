// SPDX-License-Identifier: GPL-2.0
/*
 * The added cost of a sample with its call chain at 10 kHz, beside perf and
 * bpftrace. Recorders share the workload's CPU and sample no other, so their
 * own work is part of the cost.
 */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/support.h"
#include "lib/workloads.h"

#define HZ		10000
/* One interval of the recorder, so that each run pays for one checkpoint. */
#define RUN_NS		1e9

enum tool { KPROF_START, KPROF_RECORD, PERF, BPFTRACE, TOOLS };

/* The time of one batch, over as many as @duration_ns holds. */
static double time_workload(const struct workload *workload, double duration_ns)
{
	double start_ns = now_ns();
	unsigned int batches = 0;

	for (; now_ns() - start_ns < duration_ns; batches++)
		workload->run(workload->rounds / 5);
	return (now_ns() - start_ns) / batches;
}

/* Fills in each workload's time while @command runs, which may be NULL. */
static void time_all(const char *command, const char *is_ready, double *times_ns)
{
	pid_t tool = command ? run_in_background("%s >tool.log 2>&1", command) : 0;

	if (command)
		wait_until(is_ready);
	for (const struct workload *workload = workloads; workload->name; workload++) {
		time_workload(workload, RUN_NS / 2);
		*times_ns++ = time_workload(workload, RUN_NS);
	}
	if (command && finish(tool, SIGINT) % (128 + SIGINT))
		fail("%s failed: %s", command, run("cat tool.log"));
}

static double bytes_per_sample(const char *path, double samples)
{
	struct stat file;

	return stat(path, &file) ? 0 : (double)file.st_size / samples;
}

/* Cycles at a fixed period where there is a PMU, so that all tools sample equally often. */
static double choose_period(void)
{
	struct outcome cycles = try_run("kprofctl stat --json -e cycles -- dd if=/dev/zero of=/dev/null count=100000");
	struct json_object *counts = cycles.status ? NULL : json_tokener_parse(cycles.out);

	return counts ? number(counts, "/counts/0/count") / number(counts, "/duration_ns") * 1e9 / HZ : 0;
}

int main(void)
{
	double plain_ns[16] = {}, tool_ns[TOOLS][16] = {}, period = choose_period();
	const char *perf_event = period ? keep(g_strdup_printf("-e cycles -c %.0f", period)) :
					  "-e cpu-clock -F " G_STRINGIFY(HZ);
	const char *kprof_event = period ? perf_event : "-e timer --hz " G_STRINGIFY(HZ);
	const char *probe = period ? keep(g_strdup_printf("hardware:cpu-cycles:%.0f", period)) :
				     "profile:hz:" G_STRINGIFY(HZ);
	struct json_object *report;
	int cpu = sched_getcpu();

	if (chdir(g_get_tmp_dir()))
		fail("cannot enter %s", g_get_tmp_dir());
	load_kprof();
	time_all(NULL, NULL, plain_ns);
	start(keep(g_strdup_printf("-C %d %s", cpu, kprof_event)));
	time_all(NULL, NULL, tool_ns[KPROF_START]);
	run("kprofctl reset");
	time_all(keep(g_strdup_printf("kprofctl record -C %d %s", cpu, kprof_event)),
		 "grep -q until tool.log", tool_ns[KPROF_RECORD]);
	time_all(keep(g_strdup_printf("perf record -C %d -g -N -B %s", cpu, perf_event)),
		 "test -s perf.data && sleep 2", tool_ns[PERF]);
	time_all(keep(g_strdup_printf("bpftrace -e '%s { @[kstack] = count(); }'", probe)),
		 "grep -q Attaching tool.log && sleep 2", tool_ns[BPFTRACE]);

	printf("%-17s %11s %11s %11s %11s %12s %12s\n", "ADDED PER SAMPLE", "START", "RECORD", "PERF",
	       "BPFTRACE", "PERF/START", "PERF/RECORD");
	for (size_t i = 0; workloads[i].name; i++) {
		double cost_ns[TOOLS];

		printf("%-17s", workloads[i].name);
		for (size_t tool = 0; tool < TOOLS; tool++) {
			cost_ns[tool] = (1 - plain_ns[i] / tool_ns[tool][i]) * 1e9 / HZ;
			printf(" %8.0f ns", cost_ns[tool]);
		}
		printf(" %11.1fx %11.1fx\n", cost_ns[PERF] / cost_ns[KPROF_START],
		       cost_ns[PERF] / cost_ns[KPROF_RECORD]);
	}

	report = run_json("kprofctl report --json --top 1");
	printf("on %s; %.1f%% of chains came from the kernel's unwinder\n", text(report, "/events/0/name"),
	       100 * number(report, "/unwinds/slow") / number(report, "/samples"));
	printf("bytes a sample on disk: kprof %.1f, perf %.1f\n",
	       bytes_per_sample("kprof.data", number(report, "/samples")),
	       bytes_per_sample("perf.data",
				g_ascii_strtod(run("perf report --stats | sed -n 's/^ *SAMPLE events: *//p'"), NULL)));
	run("rm -f kprof.data* perf.data* tool.log && rmmod kprof");
	return 0;
}
