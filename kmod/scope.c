// SPDX-License-Identifier: GPL-2.0
#include <linux/cgroup.h>
#include <linux/slab.h>
#include <net/netlink.h>

#include "capture.h"

bool kprof_scope_selects(const struct kprof_scope *scope, struct task_struct *task)
{
	if (scope->processes && !test_bit(task->tgid, scope->processes))
		return false;
	return !scope->cgroup || task_under_cgroup_hierarchy(task, scope->cgroup);
}

/* Every new process sets or clears its bit, so a reused pid inherits nothing. */
static void on_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	unsigned long *processes = data;
	bool selected = test_bit(parent->tgid, processes);

	if (test_bit(child->tgid, processes) != selected)
		assign_bit(child->tgid, processes, selected);
}

static int select_cpus(struct kprof_scope *scope, const struct kprof_request *request)
{
	const struct nlattr *mask = request->cpu_mask;
	const u32 *words;
	unsigned int id;

	if (!mask) {
		cpumask_copy(scope->cpus, cpu_possible_mask);
		return 0;
	}
	words = nla_data(mask);
	for (id = 0; id < nla_len(mask) / sizeof(u32) * 32; id++) {
		if (!(words[id / 32] & BIT(id % 32)))
			continue;
		if (id >= nr_cpu_ids || !cpu_possible(id))
			return kprof_refuse(request->extack, mask, -EINVAL,
					    "this machine has no such CPU");
		cpumask_set_cpu(id, scope->cpus);
	}
	if (!cpumask_intersects(scope->cpus, cpu_online_mask))
		return kprof_refuse(request->extack, mask, -EINVAL, "none of these CPUs is online");
	return 0;
}

static int select_process(struct kprof_scope *scope, const struct kprof_request *request)
{
	struct task_struct *task;
	pid_t tgid;
	int err;

	rcu_read_lock();
	task = pid_task(find_vpid(nla_get_u32(request->pid)), PIDTYPE_PID);
	tgid = task ? task->tgid : 0;
	rcu_read_unlock();
	if (!tgid)
		return kprof_refuse(request->extack, request->pid, -ESRCH, "no such process");

	scope->processes = kvcalloc(BITS_TO_LONGS(PID_MAX_LIMIT), sizeof(long), GFP_KERNEL);
	if (!scope->processes)
		return -ENOMEM;
	set_bit(tgid, scope->processes);
	scope->fork_probe = (struct kprof_probe){
		.name = "sched_process_fork",
		.function = on_fork,
		.data = scope->processes,
	};
	err = kprof_probe_attach(&scope->fork_probe);
	if (err) {
		kvfree(scope->processes);
		scope->processes = NULL;
	}
	return err;
}

static int select_cgroup(struct kprof_scope *scope, const struct kprof_request *request)
{
	struct cgroup *cgroup = ERR_PTR(-EOPNOTSUPP);

#ifdef CONFIG_CGROUPS
	cgroup = cgroup_get_from_fd(nla_get_u32(request->cgroup_fd));
#endif
	if (IS_ERR(cgroup))
		return kprof_refuse(request->extack, request->cgroup_fd, PTR_ERR(cgroup),
				    "not a cgroup v2 directory");
	scope->cgroup = cgroup;
	return 0;
}

int kprof_scope_init(struct kprof_scope *scope, const struct kprof_request *request)
{
	int err;

	if (!zalloc_cpumask_var(&scope->cpus, GFP_KERNEL))
		return -ENOMEM;
	scope->all_tasks = !request->pid && !request->cgroup_fd;

	err = select_cpus(scope, request);
	if (!err && request->cgroup_fd)
		err = select_cgroup(scope, request);
	if (!err && request->pid)
		err = select_process(scope, request);
	if (err)
		kprof_scope_destroy(scope);
	return err;
}

void kprof_scope_destroy(struct kprof_scope *scope)
{
	if (scope->processes)
		kprof_probe_detach(&scope->fork_probe);
	kvfree(scope->processes);
	if (scope->cgroup)
		cgroup_put(scope->cgroup);
	free_cpumask_var(scope->cpus);
}
