// SPDX-License-Identifier: GPL-2.0
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/slab.h>
#include <linux/suspend.h>

#include "cpus.h"
#include "sample/sampler.h"

static const u32 headrooms[] = {
	[KPROF_ENGINE_EXACT] = KPROF_BURST_NODES,
	[KPROF_ENGINE_SAMPLE] = 8 * KPROF_CHUNK_NODES,
	/* It uses one CPU's tree, and gives that more. */
	[KPROF_ENGINE_ALLOC] = KPROF_CHUNK_NODES / 2,
};

static enum cpuhp_state hotplug_state;

static void free_cpu(struct kprof_cpu *cpu)
{
	if (cpu->unwinder)
		kprof_unwinder_destroy(cpu->unwinder);
	kvfree(cpu->sampler);
	kprof_ring_destroy(&cpu->timeline);
	kprof_ring_destroy(&cpu->samples);
	kprof_tree_destroy(&cpu->tree);
	kfree(cpu);
}

static bool keeps_samples(const struct kprof_capture *capture)
{
	return capture->event_count && capture->ring_bytes;
}

static struct kprof_cpu *create_cpu(struct kprof_capture *capture, unsigned int id)
{
	bool unwinds = capture->engine_id != KPROF_ENGINE_EXACT;
	u32 headroom = headrooms[capture->engine_id];
	struct kprof_cpu *cpu = kzalloc_node(sizeof(*cpu), GFP_KERNEL, cpu_to_node(id));

	if (!cpu)
		return NULL;
	cpu->capture = capture;
	cpu->id = id;
	if (kprof_tree_init(&cpu->tree, id, capture->max_paths, headroom, &capture->grow_request,
			    &capture->symbols)) {
		kfree(cpu);
		return NULL;
	}
	if (unwinds)
		cpu->unwinder = kprof_unwinder_create(&capture->symbols, id);
	if ((unwinds && !cpu->unwinder) ||
	    (keeps_samples(capture) && kprof_ring_init(&cpu->samples, id, capture->ring_bytes,
						       sizeof(struct kprof_sample_row))) ||
	    (capture->timeline && kprof_ring_init(&cpu->timeline, id, capture->ring_bytes,
						  sizeof(struct kprof_timeline_row))) ||
	    xa_insert(&capture->cpus, id, cpu, GFP_KERNEL)) {
		free_cpu(cpu);
		return NULL;
	}
	return cpu;
}

static void start_here(void *data)
{
	struct kprof_capture *capture = data;
	struct kprof_cpu *cpu = xa_load(&capture->cpus, smp_processor_id());
	unsigned int i;

	if (!cpu || !READ_ONCE(cpu->armed) || cpu->running)
		return;
	cpu->started_ns = ktime_get_ns();
	for (i = 0; i < capture->engine_count; i++)
		capture->engines[i]->cpu_start(cpu);
	WRITE_ONCE(cpu->running, true);
}

static bool may_stop_here(const struct kprof_capture *capture)
{
	unsigned int i;

	for (i = 0; i < capture->engine_count; i++)
		if (capture->engines[i]->cpu_may_stop && !capture->engines[i]->cpu_may_stop())
			return false;
	return true;
}

static void stop_here(void *data)
{
	struct kprof_capture *capture = data;
	struct kprof_cpu *cpu = xa_load(&capture->cpus, smp_processor_id());
	unsigned int i = capture->engine_count;

	if (!cpu || !cpu->running || !may_stop_here(capture))
		return;
	WRITE_ONCE(cpu->running, false);
	while (i--)
		capture->engines[i]->cpu_stop(cpu);
	cpu->active_ns += ktime_get_ns() - cpu->started_ns;
}

static void insist_on_stop(struct kprof_cpu *cpu)
{
	while (READ_ONCE(cpu->running) &&
	       !smp_call_function_single(cpu->id, stop_here, cpu->capture, true)) {
		/* Or the next interrupt would find it where the last one did. */
		if (READ_ONCE(cpu->running))
			usleep_range(20, 100);
	}
}

/* By interrupt, because a real-time poller would never let a worker run. */
static void apply_pause(struct kprof_capture *capture)
{
	struct kprof_cpu *cpu;
	unsigned long id;

	lockdep_assert_held(&capture->cpus_lock);
	cpus_read_lock();
	on_each_cpu(capture->paused ? stop_here : start_here, capture, true);
	if (capture->paused)
		xa_for_each(&capture->cpus, id, cpu)
			insist_on_stop(cpu);
	cpus_read_unlock();
}

static void set_paused(struct kprof_capture *capture, bool paused)
{
	mutex_lock(&capture->cpus_lock);
	capture->paused = paused;
	apply_pause(capture);
	mutex_unlock(&capture->cpus_lock);
}

static int arm_cpu(struct kprof_capture *capture, unsigned int id)
{
	struct kprof_cpu *cpu = xa_load(&capture->cpus, id) ?: create_cpu(capture, id);
	unsigned int i;

	if (!cpu)
		return -ENOMEM;
	if (READ_ONCE(cpu->armed))
		return 0;

	/* Set first, so that it ends up clear if the CPU goes offline meanwhile. */
	WRITE_ONCE(cpu->armed, true);
	cpu->error = 0;
	for (i = 0; i < capture->engine_count && !cpu->error; i++)
		cpu->error = capture->engines[i]->cpu_arm(cpu);
	if (cpu->error)
		WRITE_ONCE(cpu->armed, false);
	return cpu_online(id) ? cpu->error : 0;
}

/* Arms what it can and returns the first error. */
static int arm_online_cpus(struct kprof_capture *capture)
{
	unsigned int id;
	int err = 0;

	mutex_lock(&capture->cpus_lock);
	for_each_cpu_and(id, cpu_online_mask, capture->scope.cpus) {
		int result = arm_cpu(capture, id);

		err = err ?: result;
	}
	apply_pause(capture);
	mutex_unlock(&capture->cpus_lock);
	return err;
}

static void arm_work_fn(struct work_struct *work)
{
	arm_online_cpus(container_of(work, struct kprof_capture, arm_work));
}

/* Creating a perf event can take the hotplug lock, so the arming waits for a worker. */
static int cpu_came_online(unsigned int id, struct hlist_node *link)
{
	queue_work(kprof_workqueue, &hlist_entry(link, struct kprof_capture, hotplug_link)->arm_work);
	return 0;
}

static int cpu_going_offline(unsigned int id, struct hlist_node *link)
{
	struct kprof_capture *capture = hlist_entry(link, struct kprof_capture, hotplug_link);
	struct kprof_cpu *cpu = xa_load(&capture->cpus, id);

	if (cpu) {
		WRITE_ONCE(cpu->armed, false);
		insist_on_stop(cpu);
	}
	return 0;
}

/* Across suspend the cycle clock jumps, and across hibernation the stacks change hands. */
static int power_event(struct notifier_block *block, unsigned long event, void *unused)
{
	set_paused(container_of(block, struct kprof_capture, pm_notifier),
		   event == PM_SUSPEND_PREPARE || event == PM_HIBERNATION_PREPARE ||
		   event == PM_RESTORE_PREPARE);
	return NOTIFY_OK;
}

int kprof_cpus_start(struct kprof_capture *capture, const struct kprof_request *request)
{
	unsigned int sleep_flags;
	int err;

	/* All at once, rather than find out after evicting the page cache. */
	if (!kprof_memory_can_spare((u64)capture->ring_bytes *
				    (keeps_samples(capture) + capture->timeline) *
				    cpumask_weight_and(capture->scope.cpus, cpu_online_mask)))
		return -ENOMEM;

	capture->paused = true;
	capture->pm_notifier.notifier_call = power_event;
	INIT_WORK(&capture->arm_work, arm_work_fn);
	err = cpuhp_state_add_instance_nocalls(hotplug_state, &capture->hotplug_link);
	if (err)
		return err;

	err = arm_online_cpus(capture);
	if (err == -EIO)
		NL_SET_ERR_MSG(request->extack,
			       "calibration failed: ftrace does not hook kprof's own test function");
	if (!err && capture->event_count)
		err = kprof_sampler_check_armed(capture, request);
	if (err) {
		cpuhp_state_remove_instance_nocalls(hotplug_state, &capture->hotplug_link);
		cancel_work_sync(&capture->arm_work);
		return err;
	}

	/* A suspend that has begun has called its notifiers already, so wait for its end. */
	sleep_flags = lock_system_sleep();
	register_pm_notifier(&capture->pm_notifier);
	capture->start_ns = ktime_get_ns();
	set_paused(capture, false);
	unlock_system_sleep(sleep_flags);
	return 0;
}

void kprof_cpus_stop(struct kprof_capture *capture)
{
	unregister_pm_notifier(&capture->pm_notifier);
	set_paused(capture, true);
	capture->stop_ns = ktime_get_ns();
	cpuhp_state_remove_instance_nocalls(hotplug_state, &capture->hotplug_link);
	cancel_work_sync(&capture->arm_work);
}

void kprof_cpus_free(struct kprof_capture *capture)
{
	struct kprof_cpu *cpu;
	unsigned long id;

	xa_for_each(&capture->cpus, id, cpu)
		free_cpu(cpu);
	xa_destroy(&capture->cpus);
}

void kprof_cpu_report(struct kprof_cpu *cpu, struct kprof_cpu_row *row)
{
	struct kprof_capture *capture = cpu->capture;
	unsigned int i;

	mutex_lock(&capture->cpus_lock);
	*row = (struct kprof_cpu_row){
		.cpu = cpu->id,
		.error = -cpu->error,
		.active_ns = cpu->active_ns,
		.memory_bytes = cpu->tree.capacity / KPROF_CHUNK_NODES * sizeof(struct kprof_chunk) +
				kprof_ring_bytes(&cpu->samples) + kprof_ring_bytes(&cpu->timeline) +
				(cpu->unwinder ? kprof_unwinder_bytes : 0),
		.paths = kprof_tree_size(&cpu->tree),
		.cut = READ_ONCE(cpu->tree.cut),
		.ring_dropped = READ_ONCE(cpu->samples_dropped),
	};
	if (READ_ONCE(cpu->running))
		row->active_ns += ktime_get_ns() - cpu->started_ns;
	for (i = 0; i < capture->engine_count; i++)
		capture->engines[i]->cpu_report(cpu, row);
	mutex_unlock(&capture->cpus_lock);
}

int kprof_cpus_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "kprof:online", cpu_came_online,
					    cpu_going_offline);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void kprof_cpus_exit(void)
{
	cpuhp_remove_multi_state(hotplug_state);
}
