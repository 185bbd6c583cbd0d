/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_NEAREST_H
#define KPROF_NEAREST_H

#include <glib.h>

/* The @count names that are most like @typed, joined by commas. Reorders @names. */
char *kprof_nearest(const char *typed, GPtrArray *names, unsigned int count);

#endif
