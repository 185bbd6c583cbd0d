// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/sched/signal.h>
#include <net/netlink.h>

#include "calibrate.h"
#include "filter.h"

/* Returns -EINVAL if the glob matches nothing. */
int kprof_filter_apply(struct ftrace_ops *ops, kprof_filter_fn *set, const char *format, ...)
{
	char glob[KPROF_MAX_GLOB_LEN + sizeof(".*")];
	va_list args;
	int length;

	va_start(args, format);
	length = vscnprintf(glob, sizeof(glob), format, args);
	va_end(args);
	return set(ops, glob, length, 0);
}

static int apply_with_clones(struct ftrace_ops *ops, kprof_filter_fn *set, const char *glob)
{
	int err = kprof_filter_apply(ops, set, "%s", glob), clones_err = -EINVAL;

	if (glob[strlen(glob) - 1] != '*')
		clones_err = kprof_filter_apply(ops, set, "%s.*", glob);
	return err == -EINVAL || (!err && clones_err != -EINVAL) ? clones_err : err;
}

/* One at a time, since ftrace refuses a whole list for one function that it cannot trace. */
static int add_addresses(struct ftrace_ops *ops, const struct nlattr *attr)
{
	const u32 *addresses = nla_data(attr);
	int result = -EINVAL;
	size_t i;

	for (i = 0; i < nla_len(attr) / sizeof(*addresses); i++) {
		int err = ftrace_set_filter_ip(ops, kprof_call_function(addresses[i]), 0, 0);

		if (err && err != -EINVAL)
			return err;
		if (!err)
			result = 0;
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}
	return result;
}

static int apply(struct ftrace_ops *ops, kprof_filter_fn *set, const struct nlattr *attr,
		 struct netlink_ext_ack *extack)
{
	bool by_address = nla_type(attr) == KPROF_A_ONLY_AT || nla_type(attr) == KPROF_A_LATENCY_AT;
	const char *glob = nla_data(attr);
	int err;

	/* To ftrace these would mean everything, a negation, an index and a command. */
	if (!by_address && (!glob[0] || glob[0] == '!' || isdigit(glob[0]) || strchr(glob, ':')))
		return kprof_refuse(extack, attr, -EINVAL,
				    "not a function name or a glob made with *, ? and []");

	err = by_address ? add_addresses(ops, attr) : apply_with_clones(ops, set, glob);
	if (err == -EINVAL)
		return kprof_refuse(extack, attr, -ENOENT,
				    "matches no traceable function; see /sys/kernel/tracing/available_filter_functions");
	return err;
}

int kprof_filter_add_latency(struct ftrace_ops *ops, const struct kprof_request *request)
{
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < request->latency_count; i++)
		err = apply(ops, ftrace_set_filter, request->latency[i], request->extack);
	return err;
}

int kprof_filter_select(struct ftrace_ops *ops, const struct kprof_request *request)
{
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < request->only_count; i++)
		err = apply(ops, ftrace_set_filter, request->only[i], request->extack);
	for (i = 0; !err && i < request->skip_count; i++)
		err = apply(ops, ftrace_set_notrace, request->skip[i], request->extack);

	if (!err && request->only_count)
		err = kprof_filter_add_latency(ops, request) ?:
		      ftrace_set_filter_ip(ops, (unsigned long)kprof_calibration_callee, 0, 0) ?:
		      ftrace_set_filter_ip(ops, (unsigned long)kprof_calibration_boundary, 0, 0);
	if (!err && request->skip_count)
		err = kprof_filter_apply(ops, ftrace_set_notrace, "!kprof_calibration_*");
	return err;
}
