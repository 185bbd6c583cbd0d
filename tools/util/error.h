/* SPDX-License-Identifier: GPL-2.0 */
/* Functions that can fail return false or NULL and set a GError. Only main() prints it. */
#ifndef KPROF_ERROR_H
#define KPROF_ERROR_H

#include <glib.h>

/* An error's code is the exit status. */
enum { KPROF_EXIT_FAILURE = 1, KPROF_EXIT_USAGE = 2 };

#define KPROF_ERROR g_quark_from_static_string("kprof")

/* These evaluate to false. */
#define kprof_fail(error, ...) \
	(g_set_error(error, KPROF_ERROR, KPROF_EXIT_FAILURE, __VA_ARGS__), false)
#define kprof_fail_usage(error, ...) \
	(g_set_error(error, KPROF_ERROR, KPROF_EXIT_USAGE, __VA_ARGS__), false)

#endif
