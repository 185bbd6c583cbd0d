// SPDX-License-Identifier: GPL-2.0
/* The CPU time of each command that works the module, on a small and a large profile. */
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/support.h"
#include "lib/workloads.h"

static double children_ms(void)
{
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
	       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

static void measure(const char *command)
{
	double before_ms = children_ms();

	run("%s >/dev/null", command);
	printf("%8.0f ms  %s\n", children_ms() - before_ms, command);
}

static void measure_ending(void)
{
	measure("kprofctl status");
	measure("kprofctl stop");
	printf("             %s", run("kprofctl status | grep paths"));
	measure("kprofctl dump");
	measure("kprofctl report");
	printf("             %s", run("stat -c '%%s bytes on disk' kprof.data"));
}

int main(void)
{
	if (chdir(g_get_tmp_dir()))
		fail("cannot enter %s", g_get_tmp_dir());
	load_kprof();
	run("kprofctl record true && perf record -a -g -o perf.data true");

	measure("kprofctl record -- true");
	measure("perf record -a -g -o perf.data -- true");
	measure("kprofctl start --hz 10M --only vfs_write");
	pipe_workload(1000);
	measure_ending();

	measure("kprofctl start --hz 10M");
	/* Each task name is a root, so this makes twenty copies of every path. */
	for (int copy = 0; copy < 20; copy++) {
		prctl(PR_SET_NAME, keep(g_strdup_printf("copy %d", copy)));
		for (const struct workload *workload = workloads; workload->name; workload++)
			workload->run(workload->rounds / 50);
	}
	measure_ending();
	run("rm -f kprof.data* perf.data* && rmmod kprof");
	return 0;
}
