/* SPDX-License-Identifier: GPL-2.0 */
/* The CPUs and tasks that a capture covers. */
#ifndef KPROF_SCOPE_H
#define KPROF_SCOPE_H

#include <linux/cpumask.h>
#include <linux/sched.h>

#include "tracepoints.h"

struct kprof_request;

struct kprof_scope {
	cpumask_var_t cpus;
	bool all_tasks;
	unsigned long *processes;	/* a bit for each tgid, or NULL for all */
	struct kprof_probe fork_probe;
	struct cgroup *cgroup;		/* or NULL for all */
};

int kprof_scope_init(struct kprof_scope *scope, const struct kprof_request *request);
void kprof_scope_destroy(struct kprof_scope *scope);
bool kprof_scope_selects(const struct kprof_scope *scope, struct task_struct *task);

/* Any context that cannot be preempted, NMI included. */
static inline bool kprof_scope_covers(const struct kprof_scope *scope, struct task_struct *task)
{
	return scope->all_tasks || kprof_scope_selects(scope, task);
}

#endif
