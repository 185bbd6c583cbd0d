// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <glib.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counter.h"

#define PATIENCE_MS 50

int kprof_counter_open(const struct kprof_event *event, int cpu, int target, bool is_cgroup)
{
	bool is_timer = event->type == KPROF_EVENT_TIMER;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = is_timer ? PERF_TYPE_SOFTWARE : event->type,
		.config = is_timer ? PERF_COUNT_SW_CPU_CLOCK : event->config,
		.config1 = event->config1,
		.config2 = event->config2,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.inherit = target >= 0 && !is_cgroup,
	};
	long fd = syscall(SYS_perf_event_open, &attr, target, cpu, -1,
			  PERF_FLAG_FD_CLOEXEC | (is_cgroup ? PERF_FLAG_PID_CGROUP : 0));

	return fd < 0 ? -errno : (int)fd;
}

bool kprof_counter_read(int fd, struct kprof_reading *reading)
{
	return read(fd, reading, sizeof(*reading)) == sizeof(*reading);
}

static int probe_cpu(const struct kprof_event *event, int cpu)
{
	bool always_counts = event->type == PERF_TYPE_HARDWARE &&
			     event->config <= PERF_COUNT_HW_INSTRUCTIONS;
	int fd = kprof_counter_open(event, cpu, -1, false);
	struct kprof_reading reading = {};

	if (fd < 0)
		return -fd;
	/* The first read gives the second something to have counted. */
	for (int i = 0; always_counts && i < 2; i++)
		kprof_counter_read(fd, &reading);
	/* It may be waiting for its turn, or the kernel's clock for a tick. */
	for (int ms = 0; always_counts && !reading.count && !reading.running_ns && ms < PATIENCE_MS; ms++) {
		usleep(1000);
		kprof_counter_read(fd, &reading);
	}
	close(fd);
	return reading.running_ns && !reading.count ? ENODATA : 0;
}

/* Cores of one type are numbered together, so the two ends meet both types of a hybrid CPU. */
int kprof_counter_probe(const struct kprof_event *event)
{
	int err = probe_cpu(event, 0);

	return err && !probe_cpu(event, (int)sysconf(_SC_NPROCESSORS_ONLN) - 1) ? 0 : err;
}

const char *kprof_counter_strerror(int err)
{
	switch (err) {
	case ENOENT:
	case ENODEV:
	case EOPNOTSUPP:
		return "this machine has no such counter";
	case EINVAL:
		return "the PMU rejects this event's encoding";
	case ENODATA:
		return "the counter opens but never counts, as in some virtual machines";
	case EACCES:
	case EPERM:
		return "permission denied: counting needs root, or CAP_PERFMON with kernel.perf_event_paranoid below 3";
	default:
		return g_strerror(err);
	}
}
