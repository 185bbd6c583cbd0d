// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/perf_event.h>

#include "pmu.h"

/* What perf puts in hw.interrupts when it stops a counter for interrupting too often. */
#define PERF_THROTTLED	(~0ULL)
#define PATIENCE_MS	50

static void on_overflow(struct perf_event *counter, struct perf_sample_data *data,
			struct pt_regs *regs)
{
	struct kprof_source *source = counter->overflow_handler_context;
	unsigned long flags;

	if (!source)
		return;
	/* Software events arrive with interrupts on. */
	raw_local_irq_save(flags);
	source->counts.throttled += counter->hw.interrupts == PERF_THROTTLED;
	kprof_sampler_record(source, regs, data->period, ktime_get_mono_fast_ns());
	raw_local_irq_restore(flags);
}

static struct perf_event *create_counter(const struct kprof_capture *capture,
					 const struct kprof_event *event, unsigned int cpu,
					 struct kprof_source *source)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config,
		.config1 = event->config1,
		.config2 = event->config2,
		.freq = !capture->period,
		.sample_period = capture->period ?: kprof_sample_hz(capture),
		/* A software event then reports each occurrence with its real weight. */
		.sample_type = capture->period ? 0 : PERF_SAMPLE_PERIOD,
	};

	return perf_event_create_kernel_counter(&attr, cpu, NULL, on_overflow, source);
}

/* Reading runs code on the counter's CPU, so these two cannot honestly read zero twice. */
bool kprof_pmu_always_counts(const struct kprof_event *event)
{
	return event->type == PERF_TYPE_HARDWARE && (event->config == PERF_COUNT_HW_CPU_CYCLES ||
						     event->config == PERF_COUNT_HW_INSTRUCTIONS);
}

static int check_counting(struct perf_event *counter)
{
	u64 enabled, running;
	unsigned int ms;

	perf_event_read_value(counter, &enabled, &running);
	for (ms = 0; ms < PATIENCE_MS; ms++) {
		if (perf_event_read_value(counter, &enabled, &running))
			return 0;
		if (running)
			return -ENODATA;
		/* It may be waiting for its turn, or perf's clock for a tick. */
		fsleep(USEC_PER_MSEC);
	}
	/* A counter that has not run has proved nothing. */
	return 0;
}

/* Whether @event can be sampled at all. A virtual machine may offer a counter that stays at 0. */
int kprof_pmu_probe(const struct kprof_capture *capture, const struct kprof_event *event)
{
	unsigned int cpu = cpumask_first_and(capture->scope.cpus, cpu_online_mask);
	struct perf_event *counter;
	int err;

	if (cpu >= nr_cpu_ids)
		return -ENODEV;
	counter = create_counter(capture, event, cpu, NULL);
	if (IS_ERR(counter))
		return PTR_ERR(counter);
	err = check_counting(counter);
	perf_event_release_kernel(counter);
	return err;
}

int kprof_pmu_check_counting(struct kprof_capture *capture, unsigned int index)
{
	struct kprof_cpu *cpu;
	unsigned long id;

	xa_for_each(&capture->cpus, id, cpu)
		if (cpu->sampler && cpu->sampler->sources[index].counter)
			return check_counting(cpu->sampler->sources[index].counter);
	return -ENODEV;
}

int kprof_pmu_open(struct kprof_source *source)
{
	const struct kprof_capture *capture = source->cpu->capture;
	struct perf_event *counter = create_counter(capture, &capture->events[source->index],
						    source->cpu->id, source);

	if (IS_ERR(counter))
		return PTR_ERR(counter);
	source->counter = counter;
	return 0;
}

void kprof_pmu_add_totals(struct kprof_source *source, struct kprof_event_counts *counts)
{
	u64 enabled, running;

	if (!source->counter)
		return;
	counts->counted += perf_event_read_value(source->counter, &enabled, &running);
	counts->enabled_ns += enabled;
	counts->running_ns += running;
}

void kprof_pmu_close(struct kprof_source *source)
{
	if (!source->counter)
		return;
	kprof_pmu_add_totals(source, &source->counts);
	perf_event_release_kernel(source->counter);
	source->counter = NULL;
}
