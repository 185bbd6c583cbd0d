// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tally.h"
#include "util/quantity.h"

struct counter {
	int fd;
	unsigned int cpu_index;
	unsigned int event;
	struct kprof_reading taken;
};

struct kprof_tally {
	GArray *cpus;		/* struct kprof_cpu_tally */
	GArray *counters;
};

static bool choose_cpus(struct kprof_tally *tally, const struct kprof_scope *scope, GError **error)
{
	uint32_t online[KPROF_MAX_CPUS / 32] = {};
	g_autofree char *list = NULL;

	if (!g_file_get_contents("/sys/devices/system/cpu/online", &list, NULL, error) ||
	    !kprof_parse_cpus("the list of online CPUs", list, online, error))
		return false;
	for (unsigned int id = 0; id < KPROF_MAX_CPUS; id++) {
		struct kprof_cpu_tally cpu = { .cpu = id };

		if (kprof_mask_has_cpu(online, id) &&
		    (!scope->cpus_text || kprof_mask_has_cpu(scope->cpus, id)))
			g_array_append_val(tally->cpus, cpu);
	}
	return tally->cpus->len ||
	       kprof_fail(error, "-C '%s': none of these CPUs is online", scope->cpus_text);
}

/* What perf_event_open(2) is to follow: threads, a cgroup or everything. */
static bool choose_targets(GArray *targets, const struct kprof_scope *scope, GError **error)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task", (int)scope->pid);
	int target = scope->cgroup_text ? scope->cgroup_fd : -1;
	g_autoptr(GDir) threads = NULL;
	const char *name;

	if (!scope->pid_text) {
		g_array_append_val(targets, target);
		return true;
	}
	if (scope->cgroup_text)
		return kprof_fail_usage(error, "stat takes -p or --cgroup, not both");
	threads = g_dir_open(path, 0, NULL);
	while (threads && (name = g_dir_read_name(threads))) {
		target = (int)strtol(name, NULL, 10);
		g_array_append_val(targets, target);
	}
	return targets->len || kprof_fail(error, "-p '%s': no such process", scope->pid_text);
}

static bool lacks_event(int err)
{
	return err == ENOENT || err == ENODEV || err == EOPNOTSUPP || err == EINVAL ||
	       err == ENODATA;
}

/* Returns 0 or an errno. Some cores may lack the event, and some threads may have exited. */
static int open_event(struct kprof_tally *tally, const struct kprof_event *event,
		      unsigned int index, const GArray *targets, bool is_cgroup)
{
	unsigned int before = tally->counters->len;
	int err = kprof_counter_probe(event);

	if (err)
		return err;
	for (unsigned int i = 0; i < tally->cpus->len * targets->len; i++) {
		struct counter counter = { .cpu_index = i / targets->len, .event = index };
		struct kprof_cpu_tally *cpu = &g_array_index(tally->cpus, typeof(*cpu),
							     counter.cpu_index);

		counter.fd = kprof_counter_open(event, (int)cpu->cpu,
						g_array_index(targets, int, i % targets->len),
						is_cgroup);
		if (counter.fd >= 0) {
			cpu->has_event[index] = true;
			g_array_append_val(tally->counters, counter);
			continue;
		}
		err = -counter.fd;
		if (!lacks_event(err) && err != ESRCH)
			return err;
	}
	return tally->counters->len > before ? 0 : err;
}

static void explain(int err, const struct kprof_event *event, const struct kprof_scope *scope,
		    GError **error)
{
	if (scope->cgroup_text && (err == ENOENT || err == EBADF) && !kprof_counter_probe(event)) {
		(void)kprof_fail(error, "--cgroup '%s': not a cgroup with the perf_event controller",
				 scope->cgroup_text);
		return;
	}
	(void)kprof_fail(error, "-e '%s': %s", event->name, kprof_counter_strerror(err));
	if (lacks_event(err))
		kprof_events_suggest(event->name, true, *error);
}

static bool open_events(struct kprof_tally *tally, const struct kprof_events *events,
			const struct kprof_scope *scope, GError **error)
{
	g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(int));
	struct rlimit files, raised;
	int err = 0;

	if (!choose_cpus(tally, scope, error) || !choose_targets(targets, scope, error))
		return false;
	/* Events times CPUs times threads soon passes 1024; a workload gets the old limit. */
	getrlimit(RLIMIT_NOFILE, &files);
	raised = (struct rlimit){ files.rlim_max, files.rlim_max };
	setrlimit(RLIMIT_NOFILE, &raised);

	for (unsigned int i = 0; !err && i < events->count; i++) {
		const struct kprof_event *event = &events->list[i];

		err = open_event(tally, event, i, targets, scope->cgroup_text);
		if (err)
			explain(err, event, scope, error);
	}
	setrlimit(RLIMIT_NOFILE, &files);
	return !err;
}

struct kprof_tally *kprof_tally_open(const struct kprof_events *events,
				     const struct kprof_scope *scope, GError **error)
{
	struct kprof_tally *tally kprof_auto(kprof_tally) = g_new(struct kprof_tally, 1);

	tally->cpus = g_array_new(FALSE, FALSE, sizeof(struct kprof_cpu_tally));
	tally->counters = g_array_new(FALSE, FALSE, sizeof(struct counter));
	return open_events(tally, events, scope, error) ? g_steal_pointer(&tally) : NULL;
}

const GArray *kprof_tally_take(struct kprof_tally *tally)
{
	struct kprof_cpu_tally *cpus = (void *)tally->cpus->data;

	for (unsigned int i = 0; i < tally->cpus->len; i++)
		memset(cpus[i].readings, 0, sizeof(cpus[i].readings));
	for (unsigned int i = 0; i < tally->counters->len; i++) {
		struct counter *counter = &g_array_index(tally->counters, struct counter, i);
		struct kprof_reading *sum = &cpus[counter->cpu_index].readings[counter->event], now;

		if (!kprof_counter_read(counter->fd, &now))
			continue;
		sum->count += now.count - counter->taken.count;
		sum->enabled_ns += now.enabled_ns - counter->taken.enabled_ns;
		sum->running_ns += now.running_ns - counter->taken.running_ns;
		counter->taken = now;
	}
	return tally->cpus;
}

void kprof_tally_free(struct kprof_tally *tally)
{
	for (unsigned int i = 0; i < tally->counters->len; i++)
		close(g_array_index(tally->counters, struct counter, i).fd);
	g_array_unref(tally->counters);
	g_array_unref(tally->cpus);
	g_free(tally);
}
