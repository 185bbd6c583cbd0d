// SPDX-License-Identifier: GPL-2.0
#include "pool.h"
#include "returns.h"
#include "tasks.h"
#include "unwinders.h"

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
	mutex_lock(&kprof_lock);
	if (held && !in_use)
		release_if_unneeded();
	mutex_unlock(&kprof_lock);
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
	int err = held ? 0 : set_up();

	lockdep_assert_held(&kprof_lock);
	if (err)
		return err;
	in_use = true;
	err = kprof_pool_open();
	if (err)
		kprof_returns_put();
	return err;
}

void kprof_returns_put(void)
{
	lockdep_assert_held(&kprof_lock);
	in_use = false;
	release_if_unneeded();
}

void kprof_returns_exit(void)
{
	cancel_delayed_work_sync(&retry_work);
}
