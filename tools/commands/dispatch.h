/* SPDX-License-Identifier: GPL-2.0 */
/* The table of commands, and the way from a command line to one of them. */
#ifndef KPROF_DISPATCH_H
#define KPROF_DISPATCH_H

#include "util/error.h"

/* Returns the exit status. Parsing reorders @argv. */
int kprof_dispatch(int argc, char **argv, GError **error);

#endif
