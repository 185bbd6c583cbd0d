// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <uapi/linux/kprof_version.h>

#include "capture.h"
#include "cpus.h"
#include "exact/exact.h"
#include "netlink.h"

struct workqueue_struct *kprof_workqueue;

static int __init kprof_init(void)
{
	int err;

	/* High priority, so that the trees grow ahead of a busy workload. */
	kprof_workqueue = alloc_workqueue("kprof", WQ_UNBOUND | WQ_HIGHPRI, 0);
	if (!kprof_workqueue)
		return -ENOMEM;
	err = kprof_cpus_init();
	if (err)
		goto destroy_workqueue;
	err = kprof_netlink_init();
	if (err)
		goto exit_cpus;
	return 0;

exit_cpus:
	kprof_cpus_exit();
destroy_workqueue:
	destroy_workqueue(kprof_workqueue);
	return err;
}

static void __exit kprof_exit(void)
{
	kprof_netlink_exit();
	mutex_lock(&kprof_lock);
	kprof_capture_discard();
	mutex_unlock(&kprof_lock);
	if (IS_ENABLED(CONFIG_KPROF_EXACT))
		kprof_exact_exit();
	kprof_cpus_exit();
	destroy_workqueue(kprof_workqueue);
}

module_init(kprof_init);
module_exit(kprof_exit);

MODULE_DESCRIPTION("Kernel profiler: exact call timing and PMU sampling");
MODULE_LICENSE("GPL");
MODULE_VERSION(KPROF_VERSION);
MODULE_ALIAS_GENL_FAMILY(KPROF_GENL_NAME);
