// SPDX-License-Identifier: GPL-2.0
/* Chooses a capture's events and arms them on each CPU. */
#include <linux/perf_event.h>
#include <linux/slab.h>
#include <net/netlink.h>

#include "pmu.h"
#include "sampler.h"

/* The tightest period that an NMI handler can be trusted to leave room in. */
#define MIN_HARDWARE_PERIOD	16

#define for_each_source(source, cpu)						\
	for (source = (cpu)->sampler->sources;					\
	     source < (cpu)->sampler->sources + (cpu)->capture->event_count; source++)

static const struct kprof_event timer_event = { .type = KPROF_EVENT_TIMER, .name = "timer" };
static const struct kprof_event cycles_event = {
	.type = PERF_TYPE_HARDWARE,
	.config = PERF_COUNT_HW_CPU_CYCLES,
	.name = "cycles",
};

static int check_event(const struct kprof_event *event, const struct kprof_request *request,
		       const struct nlattr *attr)
{
	if (event->reserved || event->name[sizeof(event->name) - 1])
		return kprof_refuse(request->extack, attr, -EINVAL, "malformed event");

	switch (event->type) {
	case KPROF_EVENT_TIMER:
		if (request->period && request->period < NSEC_PER_SEC / KPROF_MAX_SAMPLE_HZ)
			return kprof_refuse(request->extack, attr, -ERANGE,
					    "the timer's period is at least 10000 ns");
		return 0;
	case PERF_TYPE_SOFTWARE:
		return 0;
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_HW_CACHE:
	case PERF_TYPE_RAW:
		if (request->period && request->period < MIN_HARDWARE_PERIOD)
			return kprof_refuse(request->extack, attr, -ERANGE,
					    "a hardware event's period is at least 16");
		return 0;
	default:
		return kprof_refuse(request->extack, attr, -EOPNOTSUPP,
				    "only the CPU's own events and software events can be sampled");
	}
}

static int sample_attach(struct kprof_capture *capture, const struct kprof_request *request)
{
	unsigned int i;

	for (i = 0; i < request->event_count; i++) {
		int err;

		nla_memcpy(&capture->events[i], request->events[i], sizeof(capture->events[i]));
		err = check_event(&capture->events[i], request, request->events[i]);
		if (err)
			return err;
	}
	capture->event_count = request->event_count;
	if (capture->event_count)
		return 0;

	capture->event_count = 1;
	capture->pmu_error = kprof_pmu_probe(capture, &cycles_event);
	capture->events[0] = capture->pmu_error ? timer_event : cycles_event;
	return 0;
}

static int create_sampler(struct kprof_cpu *cpu)
{
	struct kprof_source *source;

	cpu->sampler = kvzalloc_node(sizeof(*cpu->sampler), GFP_KERNEL, cpu_to_node(cpu->id));
	if (!cpu->sampler)
		return -ENOMEM;
	cpu->sampler->last_root = &kprof_no_node;
	memset_p((void **)cpu->sampler->recent, &kprof_no_node, ARRAY_SIZE(cpu->sampler->recent));
	for_each_source(source, cpu) {
		u32 type;

		source->cpu = cpu;
		source->index = source - cpu->sampler->sources;
		type = cpu->capture->events[source->index].type;
		source->is_timer = type == KPROF_EVENT_TIMER;
		source->is_interrupt = type != PERF_TYPE_SOFTWARE;
		if (source->is_timer)
			kprof_timer_init(source);
	}
	return 0;
}

/* An event that one CPU lacks is no error here: cores can differ. */
static int sample_cpu_arm(struct kprof_cpu *cpu)
{
	struct kprof_source *source;

	if (!cpu->sampler && create_sampler(cpu))
		return -ENOMEM;
	for_each_source(source, cpu) {
		if (source->is_timer)
			continue;
		kprof_pmu_close(source);
		source->counts.error = -kprof_pmu_open(source);
	}
	return 0;
}

static int explain_failure(const struct kprof_request *request, const struct nlattr *attr, int err)
{
	struct netlink_ext_ack *extack = request->extack;

	switch (err) {
	case -ENOENT:
	case -ENODEV:
		return kprof_refuse(extack, attr, -ENOENT, "this machine has no such counter");
	case -EOPNOTSUPP:
		return kprof_refuse(extack, attr, -ENOENT,
				    "this machine's PMU cannot interrupt on this event");
	case -ENODATA:
		return kprof_refuse(extack, attr, -ENOENT,
				    "the counter opens but never counts, as in some virtual machines");
	case -EINVAL:
		return kprof_refuse(extack, attr, -ENOENT, "the PMU rejects this event's encoding");
	case -EBUSY:
		return kprof_refuse(extack, attr, err, "another user holds the PMU exclusively");
	default:
		return kprof_refuse(extack, attr, err, "the kernel cannot open this counter");
	}
}

/* Fails if some event is armed on no CPU at all. */
int kprof_sampler_check_armed(struct kprof_capture *capture, const struct kprof_request *request)
{
	unsigned int i;

	for (i = 0; i < request->event_count; i++) {
		struct kprof_cpu *cpu;
		unsigned long id;
		int err = -ENODEV;

		xa_for_each(&capture->cpus, id, cpu)
			if (err && cpu->sampler)
				err = -(int)cpu->sampler->sources[i].counts.error;
		if (!err && kprof_pmu_always_counts(&capture->events[i]))
			err = kprof_pmu_check_counting(capture, i);
		if (err)
			return explain_failure(request, request->events[i], err);
	}
	return 0;
}

static void sample_cpu_start(struct kprof_cpu *cpu)
{
	struct kprof_source *source;

	for_each_source(source, cpu)
		if (source->is_timer)
			kprof_timer_start(source);
}

static void sample_cpu_stop(struct kprof_cpu *cpu)
{
	struct kprof_source *source;

	for_each_source(source, cpu)
		if (source->is_timer)
			kprof_timer_stop(source);
}

static void sample_cpu_report(struct kprof_cpu *cpu, struct kprof_cpu_row *row)
{
	struct kprof_source *source;

	if (!cpu->sampler)
		return;
	row->memory_bytes += sizeof(*cpu->sampler);
	row->unwinds = cpu->sampler->unwinds;
	for_each_source(source, cpu) {
		row->events[source->index] = source->counts;
		kprof_pmu_add_totals(source, &row->events[source->index]);
	}
}

static void sample_detach(struct kprof_capture *capture)
{
	struct kprof_source *source;
	struct kprof_cpu *cpu;
	unsigned long id;

	xa_for_each(&capture->cpus, id, cpu) {
		if (!cpu->sampler)
			continue;
		for_each_source(source, cpu)
			kprof_pmu_close(source);
	}
}

const struct kprof_engine kprof_sample_engine = {
	.attach = sample_attach,
	.cpu_arm = sample_cpu_arm,
	.cpu_start = sample_cpu_start,
	.cpu_stop = sample_cpu_stop,
	.cpu_report = sample_cpu_report,
	.detach = sample_detach,
};
