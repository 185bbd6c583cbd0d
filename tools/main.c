// SPDX-License-Identifier: GPL-2.0
#include <locale.h>
#include <stdio.h>

#include "commands/dispatch.h"
#include "util/text.h"

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	int status;

	/* Names are UTF-8 by the time they are printed, whatever the user's locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	status = kprof_dispatch(argc, argv, &error);
	fflush(stdout);
	if (error)
		kprof_tell("%s", error->message);
	return status;
}
