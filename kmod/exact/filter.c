// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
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

static int apply_with_clones(struct ftrace_ops *ops, kprof_filter_fn *set,
			     const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	const char *glob = nla_data(attr);
	int err, clones_err = -EINVAL;

	/* What ftrace exports selects by name alone. */
	if (strchr(glob, ':'))
		return kprof_refuse(extack, attr, -EINVAL,
				    "a capture cannot select by module; give the name alone, and MODULE:NAME to the report");
	/* To ftrace these would mean everything, a negation and an index. */
	if (!glob[0] || glob[0] == '!' || isdigit(glob[0]))
		return kprof_refuse(extack, attr, -EINVAL,
				    "not a function name or a glob made with *, ? and []");

	err = kprof_filter_apply(ops, set, "%s", glob);
	if (glob[strlen(glob) - 1] != '*')
		clones_err = kprof_filter_apply(ops, set, "%s.*", glob);
	if (err == -EINVAL && clones_err == -EINVAL)
		return kprof_refuse(extack, attr, -ENOENT,
				    "matches no traceable function; see /sys/kernel/tracing/available_filter_functions");
	if (err && err != -EINVAL)
		return err;
	return clones_err == -EINVAL ? 0 : clones_err;
}

int kprof_filter_add_latency(struct ftrace_ops *ops, const struct kprof_request *request)
{
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < request->latency_count; i++)
		err = apply_with_clones(ops, ftrace_set_filter, request->latency[i],
					request->extack);
	return err;
}

int kprof_filter_select(struct ftrace_ops *ops, const struct kprof_request *request)
{
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < request->only_count; i++)
		err = apply_with_clones(ops, ftrace_set_filter, request->only[i], request->extack);
	for (i = 0; !err && i < request->skip_count; i++)
		err = apply_with_clones(ops, ftrace_set_notrace, request->skip[i], request->extack);

	if (!err && request->only_count)
		err = kprof_filter_add_latency(ops, request) ?:
		      ftrace_set_filter_ip(ops, (unsigned long)kprof_calibration_callee, 0, 0);
	if (!err && request->skip_count)
		err = kprof_filter_apply(ops, ftrace_set_notrace, "!kprof_calibration_callee");
	return err;
}
