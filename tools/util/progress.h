/* SPDX-License-Identifier: GPL-2.0 */
/* A line on the terminal that shows, once a second has passed, that a command is at work. */
#ifndef KPROF_PROGRESS_H
#define KPROF_PROGRESS_H

#include <glib.h>

/*
 * Does nothing unless stderr is a terminal that no other program is using.
 * If it is, stderr is another stream until kprof_progress_stop().
 */
void kprof_progress_start(void);
/* Says in a few words what is going on, until the next call. */
G_GNUC_PRINTF(1, 2) void kprof_progress_set(const char *format, ...);
void kprof_progress_stop(void);

#endif
