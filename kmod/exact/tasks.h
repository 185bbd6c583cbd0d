/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps each CPU's hook on the shadow stack of the task that is running there. */
#ifndef KPROF_TASKS_H
#define KPROF_TASKS_H

#include "exact.h"

int kprof_tasks_follow(void);
void kprof_tasks_unfollow(void);

/* On the CPU itself, with interrupts off. */
void kprof_tasks_start_cpu(struct kprof_cpu *cpu);
bool kprof_tasks_may_stop_cpu(void);
void kprof_tasks_stop_cpu(struct kprof_cpu *cpu);

#endif
