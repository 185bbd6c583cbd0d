// SPDX-License-Identifier: GPL-2.0
#include "capture.h"
#include "leave.h"

#define PATIENCE	(10 * HZ)

static void (*pending)(void);
static DECLARE_WAIT_QUEUE_HEAD(finished);

static bool has_left(void)
{
	/* Pairs with the release in leave_work_fn(). */
	return !smp_load_acquire(&pending);
}

static void leave_work_fn(struct work_struct *work)
{
	pending();
	/* Pairs with the acquire in has_left(). */
	smp_store_release(&pending, NULL);
	wake_up(&finished);
	/* The module's exit destroys the workqueue, and so waits for the rest. */
	module_put(THIS_MODULE);
}

static DECLARE_WORK(leave_work, leave_work_fn);

void kprof_leave_ftrace(void (*unhook)(void))
{
	__module_get(THIS_MODULE);
	pending = unhook;
	queue_work(kprof_workqueue, &leave_work);
	if (wait_event_killable_timeout(finished, has_left(), PATIENCE) > 0)
		flush_work(&leave_work);
}

int kprof_leave_check(struct netlink_ext_ack *extack)
{
	if (has_left())
		return 0;
	return kprof_refuse(extack, NULL, -EBUSY,
			    "the last capture is still leaving ftrace, which waits for some kernel thread to sleep");
}
