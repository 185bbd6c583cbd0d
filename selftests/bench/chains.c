// SPDX-License-Identifier: GPL-2.0
/* The long form of the test that compares call chains with the kernel unwinder's. */
#include <stdio.h>

#include "lib/chains.h"

int main(void)
{
	struct json_object *report;

	run("insmod \"$MODULES/selftests/fixture/kprof_fixture.ko\"");
	report = check_chains(70);
	printf("%.0f chains checked, %.0f differed; the kernel's unwinder supplied %.0f more\n",
	       number(report, "/unwinds/checked"), number(report, "/unwinds/mismatched"),
	       number(report, "/unwinds/slow"));
	return number(report, "/unwinds/mismatched") > 0;
}
