// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <netlink/genl/genl.h>
#include <sys/prctl.h>

#include "control.h"
#include "events.h"
#include "selection.h"

static uint32_t get_u32(struct nlattr *attr)
{
	return attr ? nla_get_u32(attr) : 0;
}

static uint32_t read_rate_limit(void)
{
	g_autofree char *text = NULL;

	g_file_get_contents("/proc/sys/kernel/perf_event_max_sample_rate", &text, NULL, NULL);
	return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

static void take_description(struct nlattr **attrs, struct nlmsghdr *reply, void *data)
{
	struct kprof_profile *profile = data;
	struct kprof_description *capture = &profile->capture;
	struct nlattr *attr;
	int remaining;

	*capture = (struct kprof_description){
		.id = get_u32(attrs[KPROF_A_ID]),
		.state = get_u32(attrs[KPROF_A_STATE]),
		.engine = get_u32(attrs[KPROF_A_ENGINE]),
		.hz = get_u32(attrs[KPROF_A_HZ]),
		.period = get_u32(attrs[KPROF_A_PERIOD]),
		.clock_khz = get_u32(attrs[KPROF_A_CLOCK_KHZ]),
		.max_live = get_u32(attrs[KPROF_A_MAX_LIVE]),
		.pmu_error = get_u32(attrs[KPROF_A_PMU_ERROR]),
		.rate_limit_at_start = get_u32(attrs[KPROF_A_RATE_LIMIT]),
		.rate_limit = read_rate_limit(),
		.clock_zero_ns = (g_get_real_time() - g_get_monotonic_time()) * 1000,
		.start_ns = nla_get_u64(attrs[KPROF_A_START_NS]),
		.duration_ns = nla_get_u64(attrs[KPROF_A_DURATION_NS]),
		.narrowed = attrs[KPROF_A_NARROWED],
		.scoped = attrs[KPROF_A_SCOPED],
		.timeline = attrs[KPROF_A_TIMELINE],
		.saved = attrs[KPROF_A_SAVED],
	};
	nlmsg_for_each_attr(attr, reply, GENL_HDRLEN, remaining) {
		struct kprof_event *event = &capture->events[capture->event_count];

		if (nla_type(attr) != KPROF_A_EVENT || capture->event_count == KPROF_MAX_EVENTS)
			continue;
		nla_memcpy(event, attr, sizeof(*event));
		profile->event_names[capture->event_count++] =
			kprof_profile_text(profile, event->name, sizeof(event->name));
	}
}

static void put_scope(struct kprof_link *link, struct nl_msg *request,
		      const struct kprof_scope *scope)
{
	if (scope->cpus_text) {
		kprof_link_label(link, "-C", scope->cpus_text);
		nla_put(request, KPROF_A_CPU_MASK, sizeof(scope->cpus), scope->cpus);
	}
	if (scope->pid_text) {
		kprof_link_label(link, "-p", scope->pid_text);
		nla_put_u32(request, KPROF_A_PID, scope->pid);
	}
	if (scope->cgroup_text) {
		kprof_link_label(link, "--cgroup", scope->cgroup_text);
		nla_put_u32(request, KPROF_A_CGROUP_FD, scope->cgroup_fd);
	}
}

static void put_alloc(struct nl_msg *request, const struct kprof_settings *settings)
{
	char own_name[KPROF_TASK_NAME_LEN] = "";

	if (settings->max_live)
		nla_put_u32(request, KPROF_A_MAX_LIVE, settings->max_live);
	if (!settings->alloc)
		return;
	prctl(PR_GET_NAME, own_name);
	nla_put_flag(request, KPROF_A_ALLOC);
	nla_put_string(request, KPROF_A_OWN_NAME, own_name);
}

bool kprof_control_start(struct kprof_link *link, const struct kprof_settings *settings,
			 enum kprof_binding binding, struct kprof_profile *profile, GError **error)
{
	struct nl_msg *request = kprof_link_begin(link, KPROF_CMD_START);

	nla_put_u32(request, KPROF_A_HZ, settings->hz);
	if (settings->ring_bytes)
		nla_put_u32(request, KPROF_A_RING_BYTES, settings->ring_bytes);
	nla_put_u32(request, KPROF_A_MAX_PATHS, settings->max_paths);
	nla_put_u32(request, KPROF_A_RATE_LIMIT, read_rate_limit());
	if (settings->period)
		nla_put_u32(request, KPROF_A_PERIOD, settings->period);
	put_alloc(request, settings);
	if (settings->timeline)
		nla_put_flag(request, KPROF_A_TIMELINE);
	nla_put_u32(request, KPROF_A_BINDING, binding);
	if (!kprof_selection_put(link, request, settings, error))
		return false;
	put_scope(link, request, &settings->scope);
	for (unsigned int i = 0; i < settings->events.count; i++) {
		kprof_link_label(link, "-e", settings->events.list[i].name);
		nla_put(request, KPROF_A_EVENT, sizeof(struct kprof_event),
			&settings->events.list[i]);
	}

	if (kprof_link_send(link, take_description, profile, error))
		return true;
	for (unsigned int i = 0; kprof_link_errno(link) == ENOENT && i < settings->events.count; i++) {
		g_autofree char *label = g_strdup_printf("-e '%s':", settings->events.list[i].name);

		if (g_str_has_prefix((*error)->message, label))
			kprof_events_suggest(settings->events.list[i].name, true, *error);
	}
	return false;
}

bool kprof_control_describe(struct kprof_link *link, struct kprof_profile *profile, GError **error)
{
	uint32_t expected = profile->capture.id;

	kprof_link_begin(link, KPROF_CMD_STATUS);
	if (!kprof_link_send(link, take_description, profile, error))
		return false;
	if (!expected || profile->capture.id == expected)
		return true;
	profile->capture.id = expected;
	return kprof_fail(error, "another kprofctl has discarded this capture");
}

bool kprof_control_send(struct kprof_link *link, enum kprof_cmd command,
			const struct kprof_profile *profile, GError **error)
{
	struct nl_msg *request = kprof_link_begin(link, command);

	if (profile)
		nla_put_u32(request, KPROF_A_ID, profile->capture.id);
	return kprof_link_send(link, NULL, NULL, error);
}
