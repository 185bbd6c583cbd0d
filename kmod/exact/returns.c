// SPDX-License-Identifier: GPL-2.0
#include "pool.h"
#include "returns.h"
#include "tasks.h"
#include "unwinders.h"

static DEFINE_MUTEX(returns_lock);
static bool held;	/* all of it is set up */
static bool in_use;	/* by a capture */

static void retry_work_fn(struct work_struct *work);
static DECLARE_DELAYED_WORK(retry_work, retry_work_fn);

static void release_if_unneeded(void)
{
	if (!kprof_pool_trim()) {
		queue_delayed_work(kprof_workqueue, &retry_work, HZ);
		return;
	}
	kprof_tasks_unfollow();
	/* Unregistering waits for tasks that were preempted in any trampoline, ours included. */
	kprof_unwinders_detach();
	held = false;
	module_put(THIS_MODULE);
}

static void retry_work_fn(struct work_struct *work)
{
	mutex_lock(&returns_lock);
	if (held && !in_use)
		release_if_unneeded();
	mutex_unlock(&returns_lock);
}

static int set_up(void)
{
	int err = kprof_tasks_follow();

	if (err)
		return err;
	err = kprof_unwinders_attach();
	if (err) {
		kprof_tasks_unfollow();
		return err;
	}
	__module_get(THIS_MODULE);
	held = true;
	return 0;
}

int kprof_returns_get(void)
{
	int err;

	mutex_lock(&returns_lock);
	err = held ? 0 : set_up();
	if (!err) {
		err = kprof_pool_open();
		if (err)
			release_if_unneeded();
	}
	in_use = !err;
	mutex_unlock(&returns_lock);
	return err;
}

void kprof_returns_put(void)
{
	mutex_lock(&returns_lock);
	in_use = false;
	release_if_unneeded();
	mutex_unlock(&returns_lock);
}

void kprof_returns_exit(void)
{
	cancel_delayed_work_sync(&retry_work);
}
