/* SPDX-License-Identifier: GPL-2.0 */
/* Which task has which shadow stack, and the spare ones. */
#ifndef KPROF_POOL_H
#define KPROF_POOL_H

#include "shadow.h"

/* These sleep and exclude each other. */
int kprof_pool_open(void);
void kprof_pool_replenish(void);
bool kprof_pool_trim(void);

/* These need interrupts off; only the first is safe in an NMI. */
struct kprof_shadow *kprof_pool_find(const struct task_struct *task);
struct kprof_shadow *kprof_pool_claim(struct task_struct *task, struct irq_work *running_low);
void kprof_pool_release(struct kprof_shadow *shadow);

#endif
