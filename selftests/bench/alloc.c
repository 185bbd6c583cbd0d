// SPDX-License-Identifier: GPL-2.0
/* The added cost of an allocation and its free, beside bpftrace keeping stacks and live pointers. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/allocations.h"
#include "lib/workloads.h"

#define MILLION 1000000

/* The least that names a leak: each live block's stack and size, and bytes by stack. */
static const char script[] =
	"tracepoint:kmem:kmalloc /args->ptr/ { $k = (uint64)args->ptr; $s = kstack;\n"
	"  @stack[$k] = $s; @size[$k] = args->bytes_req; @bytes[$s] = sum(args->bytes_req); }\n"
	"tracepoint:kmem:kmem_cache_alloc /args->ptr/ { $k = (uint64)args->ptr; $s = kstack;\n"
	"  @stack[$k] = $s; @size[$k] = args->bytes_req; @bytes[$s] = sum(args->bytes_req); }\n"
	"tracepoint:kmem:mm_page_alloc { $k = args->pfn; $s = kstack; $n = (uint64)(4096 << args->order);\n"
	"  @stack[$k] = $s; @size[$k] = $n; @bytes[$s] = sum($n); }\n"
	"tracepoint:kmem:kfree, tracepoint:kmem:kmem_cache_free /args->ptr/ { $k = (uint64)args->ptr;\n"
	"  delete(@stack[$k]); delete(@size[$k]); }\n"
	"tracepoint:kmem:mm_page_free { $k = (uint64)args->pfn; delete(@stack[$k]); delete(@size[$k]); }\n";

static void pair_workload(unsigned int rounds)
{
	allocate(PATTERN_PAIRS, rounds);
}

static const struct workload pairs = { "kmalloc, kfree", pair_workload, 200000 };

/* Of the workloads, those that allocate. The last is run with a million blocks live. */
static const struct workload *const chosen[] = {
	&workloads[1], &workloads[2], &workloads[3], &workloads[4], &workloads[5], &pairs, &pairs
};

enum { ROWS = G_N_ELEMENTS(chosen) };

static double time_once(const struct workload *workload)
{
	double start_ns = now_ns();

	workload->run(workload->rounds / 2);
	return now_ns() - start_ns;
}

static double allocations_so_far(void)
{
	return number(run_json("kprofctl dump >/dev/null && kprofctl report --json --top 1"),
		      "/allocs/allocations");
}

static double count_allocations(const struct workload *workload)
{
	double first = allocations_so_far(), second = allocations_so_far();

	time_once(workload);
	return allocations_so_far() - second - (second - first);
}

static void time_all(double *times_ns)
{
	for (size_t row = 0; row < ROWS; row++) {
		if (row == ROWS - 1)
			allocate(PATTERN_HOLD, MILLION);
		time_once(chosen[row]);
		times_ns[row] = time_once(chosen[row]);
	}
	allocate(PATTERN_RELEASE, 0);
}

int main(void)
{
	double plain_ns[ROWS], kprof_ns[ROWS], peer_ns[ROWS], counts[ROWS];
	struct json_object *report;
	pid_t peer;

	if (chdir(g_get_tmp_dir()))
		fail("cannot enter %s", g_get_tmp_dir());
	load_allocations();
	time_all(plain_ns);
	start("--alloc");
	time_all(kprof_ns);
	for (size_t row = 0; row < ROWS; row++)
		counts[row] = count_allocations(chosen[row]);
	report = stop_and_report();

	write_file("live.bt", script);
	peer = run_in_background("env BPFTRACE_MAP_KEYS_MAX=1200000 bpftrace live.bt >tool.log 2>&1");
	wait_until("test -s tool.log && sleep 20");
	run("grep -q Attaching tool.log || { cat tool.log >&2; false; }");
	time_all(peer_ns);
	/* It would print a million entries. */
	if (finish(peer, SIGKILL) != 128 + SIGKILL)
		fail("bpftrace failed: %s", run("cat tool.log"));

	printf("%-27s %11s %11s %11s %6s\n", "ADDED PER BLOCK", "BLOCKS", "KPROF", "BPFTRACE", "RATIO");
	for (size_t row = 0; row < ROWS; row++)
		printf("%-16s %-10s %11.0f %8.0f ns %8.0f ns %5.1fx\n", chosen[row]->name,
		       row == ROWS - 1 ? "(1M live)" : "", counts[row],
		       (kprof_ns[row] - plain_ns[row]) / counts[row],
		       (peer_ns[row] - plain_ns[row]) / counts[row],
		       (peer_ns[row] - plain_ns[row]) / (kprof_ns[row] - plain_ns[row]));
	printf("%.0f blocks were not tracked; %.2f%% of chains came from the kernel's unwinder\n",
	       number(report, "/lost"),
	       100 * number(report, "/allocs/slow_unwinds") / number(report, "/allocs/allocations"));
	run("rm -f kprof.data* live.bt tool.log && rmmod kprof kprof_allocations");
	return 0;
}
