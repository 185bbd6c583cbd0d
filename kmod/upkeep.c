// SPDX-License-Identifier: GPL-2.0
#include "capture.h"
#include "names.h"
#include "upkeep.h"

#define UPKEEP_INTERVAL	(HZ / 10)

static void grow_work_fn(struct work_struct *work)
{
	struct kprof_capture *capture = container_of(work, struct kprof_capture, grow_work.work);
	struct kprof_cpu *cpu;
	unsigned long id;
	int err = 0;

	if (capture->engines[0]->replenish)
		capture->engines[0]->replenish();
	xa_for_each(&capture->cpus, id, cpu)
		err = kprof_tree_grow(&cpu->tree) ?: err;
	if (err)
		queue_delayed_work(kprof_workqueue, &capture->grow_work, UPKEEP_INTERVAL);
}

static void grow_request_fn(struct irq_work *work)
{
	struct kprof_capture *capture = container_of(work, struct kprof_capture, grow_request);

	queue_delayed_work(kprof_workqueue, &capture->grow_work, 0);
	mod_delayed_work(kprof_workqueue, &capture->name_work, 0);
}

static void name_work_fn(struct work_struct *work)
{
	struct kprof_capture *capture = container_of(work, struct kprof_capture, name_work.work);

	kprof_names_update(capture);
	queue_delayed_work(kprof_workqueue, &capture->name_work, UPKEEP_INTERVAL);
}

/* Both events come after the text last ran and before it is freed. */
static int module_event(struct notifier_block *block, unsigned long state, void *module)
{
	struct kprof_capture *capture = container_of(block, struct kprof_capture, module_notifier);

	if (state == MODULE_STATE_LIVE || state == MODULE_STATE_GOING)
		kprof_names_forget_module(capture, module, state == MODULE_STATE_LIVE);
	return NOTIFY_OK;
}

void kprof_upkeep_start(struct kprof_capture *capture)
{
	/* On PREEMPT_RT, any other kind waits for the next tick and then for a thread. */
	capture->grow_request = IRQ_WORK_INIT_HARD(grow_request_fn);
	INIT_DELAYED_WORK(&capture->grow_work, grow_work_fn);
	INIT_DELAYED_WORK(&capture->name_work, name_work_fn);
	capture->module_notifier.notifier_call = module_event;
	register_module_notifier(&capture->module_notifier);
	queue_delayed_work(kprof_workqueue, &capture->name_work, UPKEEP_INTERVAL);
}

/* No CPU may be running the capture. */
void kprof_upkeep_stop(struct kprof_capture *capture)
{
	irq_work_sync(&capture->grow_request);
	cancel_delayed_work_sync(&capture->grow_work);
	cancel_delayed_work_sync(&capture->name_work);
	kprof_names_update(capture);
	unregister_module_notifier(&capture->module_notifier);
}
