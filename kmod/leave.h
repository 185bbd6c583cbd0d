/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Leaving ftrace waits until every task has slept or been to user mode, which a
 * polling kernel thread never does. The profile must not wait with it, so a
 * worker does that part. Callers hold kprof_lock.
 */
#ifndef KPROF_LEAVE_H
#define KPROF_LEAVE_H

#include <linux/netlink.h>

/* Runs @unhook, and waits for it only so long. */
void kprof_leave_ftrace(void (*unhook)(void));
/* Refuses if that has not finished. */
int kprof_leave_check(struct netlink_ext_ack *extack);

#endif
