// SPDX-License-Identifier: GPL-2.0
#include "allocations.h"

void load_allocations(void)
{
	run("rmmod kprof_allocations; insmod \"$MODULES/selftests/fixture/kprof_allocations.ko\"");
}

void allocate(enum allocation_pattern pattern, unsigned long argument)
{
	write_file(ALLOCATIONS_PARAMETER, keep(g_strdup_printf("%d %lu", pattern, argument)));
}

struct json_object *report_sites(const char *options)
{
	struct json_object *report = run_json("kprofctl report --view alloc --json %s", options);
	double total = number(report, "/allocs/allocations");

	if (member(report, "/selected"))
		return report;
	if (!is_near("blocks", number(report, "/all_sites/tot_blocks_allocd"), total, 0) ||
	    !is_near("frees + live + untracked",
		     number(report, "/allocs/frees") + number(report, "/all_sites/end_blocks_live") +
			     number(report, "/allocs/untracked"), total, 0))
		fail("the report's allocations do not add up");
	return report;
}
