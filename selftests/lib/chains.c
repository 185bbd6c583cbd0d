// SPDX-License-Identifier: GPL-2.0
#include "chains.h"
#include "workloads.h"

static void run_mix(unsigned int divisor)
{
	for (const struct workload *workload = workloads; workload->name; workload++)
		workload->run(workload->rounds / divisor);
	fixture(FIXTURE_SPLIT, 400 / divisor);
	reload_twins("red blue");
}

static void hook_returns(bool on)
{
	write_file(TRACING "events/kprobes/enable", on ? "1" : "0");
	write_file(TRACING "current_tracer", on ? "function_graph" : "nop");
}

struct json_object *check_chains(unsigned int passes)
{
	struct json_object *report;

	write_file(TRACING "kprobe_events", "r vfs_write\nr fixture_run_timed\n");
	write_file(TRACING "set_ftrace_filter", "*_split *_read* tcp_*");
	load_kprof();
	write_file(CHECK_UNWINDER, "1");
	start("-e timer --hz 50k --buffer 64M");
	while (passes--) {
		run_mix(4);
		hook_returns(true);
		run_mix(20);
		hook_returns(false);
	}
	report = stop_and_report();
	write_file(CHECK_UNWINDER, "0");
	write_file(TRACING "set_ftrace_filter", "\n");
	write_file(TRACING "kprobe_events", "");
	return report;
}
