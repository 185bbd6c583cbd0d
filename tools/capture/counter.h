/* SPDX-License-Identifier: GPL-2.0 */
/* Counting without sampling, which perf_event_open(2) does with no help from the module. */
#ifndef KPROF_COUNTER_H
#define KPROF_COUNTER_H

#include <linux/kprof.h>
#include <stdint.h>

struct kprof_reading {
	uint64_t count;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

/* @target is a thread, -1 for all, or with @is_cgroup a directory. Returns an fd or -errno. */
int kprof_counter_open(const struct kprof_event *event, int cpu, int target, bool is_cgroup);
bool kprof_counter_read(int fd, struct kprof_reading *reading);
/* Returns 0 if some CPU can count @event, or else an errno. */
int kprof_counter_probe(const struct kprof_event *event);
const char *kprof_counter_strerror(int err);

#endif
