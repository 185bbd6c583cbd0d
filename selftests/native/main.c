// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "native.h"

#define CLOCK_READS 10000000

static double time_clock(void)
{
	double start_ns = cpu_time_ns();

	for (unsigned int i = 0; i < CLOCK_READS; i++)
		rdtsc();
	return (cpu_time_ns() - start_ns) / CLOCK_READS;
}

int main(void)
{
	printf("%10s %12s %15s %10s %12s\n", "PATHS", "HOOKED CALL", "WITH TIMELINE", "PATHS", "SAMPLE");
	for (u32 size = 1000; size <= 1000000; size *= 10) {
		u32 call_paths = size, timeline_paths = size, sample_paths = size;
		double call_ns = time_call(&call_paths, false);
		double timeline_ns = time_call(&timeline_paths, true);
		double sample_ns = time_sample(&sample_paths);

		printf("%10u %9.1f ns %12.1f ns %10u %9.1f ns\n", call_paths, call_ns, timeline_ns,
		       sample_paths, sample_ns);
		fflush(stdout);
	}
	printf("a call reads the cycle clock twice, at %.1f ns each\n", time_clock());
	return 0;
}
