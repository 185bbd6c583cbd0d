// SPDX-License-Identifier: GPL-2.0
/* What kind of guest this is, and how its memory stands. */
#include <stdlib.h>

#include "torture.h"

unsigned int scaled(unsigned int full)
{
	const char *percent = getenv("SCALE");

	return MAX(1, percent ? (unsigned int)(full * strtod(percent, NULL) / 100) : full);
}

bool is_slow_guest(void)
{
	return getenv("SLOW_GUEST");
}

double meminfo_kib(const char *fields)
{
	g_auto(GStrv) names = g_strsplit(fields, " ", -1);
	g_autofree char *table = NULL;
	double sum = 0;

	g_file_get_contents("/proc/meminfo", &table, NULL, NULL);
	for (char **name = names; *name; name++) {
		const char *row = table ? strstr(table, *name) : NULL;

		if (!row)
			fail("/proc/meminfo has no %s", *name);
		sum += strtod(strchr(row, ':') + 1, NULL);
	}
	return sum;
}

double kernel_memory_kib(void)
{
	/* Empty slabs would pass for memory in use. */
	run("for cache in /sys/kernel/slab/*/shrink; do echo 1 >$cache; done");
	return meminfo_kib("SUnreclaim VmallocUsed Percpu");
}
