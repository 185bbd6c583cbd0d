// SPDX-License-Identifier: GPL-2.0
/* The commands of include/uapi/linux/kprof.h. */
#include <linux/slab.h>

#include "capture.h"
#include "netlink.h"

/* Policies hold 16-bit limits inline, and the pointer to wider ones became const only in 6.7. */
#define U32_RANGE(low, high)							\
	{									\
		.type = NLA_U32,						\
		.validation_type = NLA_VALIDATE_RANGE_PTR,			\
		.range = &(struct netlink_range_validation){ low, high },	\
	}

static const struct nla_policy start_policy[KPROF_A_OWN_NAME + 1] = {
	[KPROF_A_HZ] = U32_RANGE(1, KPROF_MAX_HZ),
	[KPROF_A_RING_BYTES] = U32_RANGE(KPROF_MIN_RING_BYTES, KPROF_MAX_RING_BYTES),
	[KPROF_A_MAX_PATHS] = U32_RANGE(KPROF_MIN_PATHS, KPROF_MAX_PATHS),
	[KPROF_A_ONLY] = { .type = NLA_NUL_STRING, .len = KPROF_MAX_GLOB_LEN },
	[KPROF_A_SKIP] = { .type = NLA_NUL_STRING, .len = KPROF_MAX_GLOB_LEN },
	[KPROF_A_LATENCY] = { .type = NLA_NUL_STRING, .len = KPROF_MAX_GLOB_LEN },
	[KPROF_A_ONLY_AT] = { .type = NLA_BINARY, .len = KPROF_MAX_ADDRESSES * sizeof(u32) },
	[KPROF_A_LATENCY_AT] = { .type = NLA_BINARY, .len = KPROF_MAX_ADDRESSES * sizeof(u32) },
	[KPROF_A_EVENT] = NLA_POLICY_EXACT_LEN(sizeof(struct kprof_event)),
	[KPROF_A_PERIOD] = NLA_POLICY_MIN(NLA_U32, 1),
	[KPROF_A_CPU_MASK] = { .type = NLA_BINARY, .len = KPROF_MAX_CPUS / 8 },
	[KPROF_A_PID] = { .type = NLA_U32 },
	[KPROF_A_CGROUP_FD] = { .type = NLA_U32 },
	[KPROF_A_RATE_LIMIT] = { .type = NLA_U32 },
	[KPROF_A_BINDING] = NLA_POLICY_MAX(NLA_U32, KPROF_BINDING_DISCARD),
	[KPROF_A_TIMELINE] = { .type = NLA_FLAG },
	[KPROF_A_ALLOC] = { .type = NLA_FLAG },
	[KPROF_A_MAX_LIVE] = U32_RANGE(1, KPROF_MAX_LIVE),
	[KPROF_A_OWN_NAME] = { .type = NLA_NUL_STRING, .len = KPROF_TASK_NAME_LEN - 1 },
};

static const struct nla_policy control_policy[KPROF_A_ID + 1] = {
	[KPROF_A_ID] = { .type = NLA_U32 },
};

static const struct nla_policy status_policy[KPROF_A_PAD + 1];

static const struct nla_policy read_policy[KPROF_A_RELEASE + 1] = {
	[KPROF_A_ID] = { .type = NLA_U32 },
	[KPROF_A_TABLE] = NLA_POLICY_MAX(NLA_U32, __KPROF_TABLE_COUNT - 1),
	[KPROF_A_CPU] = NLA_POLICY_MAX(NLA_U32, KPROF_MAX_CPUS - 1),
	[KPROF_A_FROM] = { .type = NLA_U64 },
	[KPROF_A_RELEASE] = { .type = NLA_FLAG },
};

int kprof_netlink_authorize(const struct sk_buff *request, bool exact,
			    struct netlink_ext_ack *extack)
{
	bool perfmon = netlink_capable(request, CAP_PERFMON);

	if ((perfmon && !exact) || netlink_capable(request, CAP_SYS_ADMIN))
		return 0;
	if (perfmon)
		return kprof_refuse(extack, NULL, -EPERM,
				    "permission denied: the exact engine needs root or CAP_SYS_ADMIN");
	return kprof_refuse(extack, NULL, -EPERM,
			    "permission denied: profiling needs root, CAP_PERFMON or CAP_SYS_ADMIN");
}

static bool put_description(struct sk_buff *skb, const struct kprof_capture *capture)
{
	u64 end_ns = capture->state == KPROF_STATE_RUNNING ? ktime_get_ns() : capture->stop_ns;
	unsigned int i;

	for (i = 0; i < capture->event_count; i++)
		if (nla_put(skb, KPROF_A_EVENT, sizeof(struct kprof_event), &capture->events[i]))
			return false;

	return !(nla_put_u32(skb, KPROF_A_ID, capture->id) ||
		 nla_put_u32(skb, KPROF_A_ENGINE, capture->engine_id) ||
		 nla_put_u32(skb, KPROF_A_MAX_LIVE, capture->max_live) ||
		 nla_put_u32(skb, KPROF_A_HZ, capture->hz) ||
		 nla_put_u32(skb, KPROF_A_PERIOD, capture->period) ||
		 nla_put_u32(skb, KPROF_A_RATE_LIMIT, capture->rate_limit) ||
		 nla_put_u32(skb, KPROF_A_CLOCK_KHZ, capture->clock_khz) ||
		 nla_put_u32(skb, KPROF_A_PMU_ERROR, -capture->pmu_error) ||
		 nla_put_u64_64bit(skb, KPROF_A_START_NS, capture->start_ns, KPROF_A_PAD) ||
		 nla_put_u64_64bit(skb, KPROF_A_DURATION_NS, end_ns - capture->start_ns,
				   KPROF_A_PAD) ||
		 (capture->timeline && nla_put_flag(skb, KPROF_A_TIMELINE)) ||
		 (capture->narrowed && nla_put_flag(skb, KPROF_A_NARROWED)) ||
		 (!capture->scope.all_tasks && nla_put_flag(skb, KPROF_A_SCOPED)) ||
		 (capture->saved && nla_put_flag(skb, KPROF_A_SAVED)));
}

static int do_status(struct sk_buff *request, struct genl_info *info)
{
	struct sk_buff *reply = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	void *header;

	if (!reply)
		return -ENOMEM;
	header = genlmsg_put_reply(reply, info, &kprof_family, 0, KPROF_CMD_STATUS);
	if (!header ||
	    nla_put_u32(reply, KPROF_A_STATE,
			kprof_capture ? kprof_capture->state : KPROF_STATE_NONE) ||
	    (kprof_capture && !put_description(reply, kprof_capture))) {
		nlmsg_free(reply);
		return -EMSGSIZE;
	}
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

static bool append(const struct nlattr **list, unsigned int *count, unsigned int limit,
		   const struct nlattr *attr)
{
	if (*count == limit)
		return false;
	list[(*count)++] = attr;
	return true;
}

static int parse_start(struct genl_info *info, struct kprof_request *request)
{
	struct nlattr **attrs = info->attrs;
	const struct nlattr *attr;
	int remaining;

	if (!attrs[KPROF_A_HZ] || !attrs[KPROF_A_MAX_PATHS])
		return kprof_refuse(info->extack, NULL, -EINVAL, "START needs HZ and MAX_PATHS");
	request->extack = info->extack;
	request->hz = nla_get_u32(attrs[KPROF_A_HZ]);
	request->ring_bytes = optional_u32(attrs[KPROF_A_RING_BYTES]);
	request->max_paths = nla_get_u32(attrs[KPROF_A_MAX_PATHS]);
	request->period = optional_u32(attrs[KPROF_A_PERIOD]);
	request->rate_limit = optional_u32(attrs[KPROF_A_RATE_LIMIT]);
	request->max_live = optional_u32(attrs[KPROF_A_MAX_LIVE]);
	request->own_name = attrs[KPROF_A_OWN_NAME];
	request->alloc = attrs[KPROF_A_ALLOC];
	request->timeline = attrs[KPROF_A_TIMELINE];
	request->cpu_mask = attrs[KPROF_A_CPU_MASK];
	request->pid = attrs[KPROF_A_PID];
	request->cgroup_fd = attrs[KPROF_A_CGROUP_FD];
	request->binding = optional_u32(attrs[KPROF_A_BINDING]);
	request->owner_portid = request->binding ? info->snd_portid : 0;

	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, remaining) {
		bool fits = true;

		if (nla_type(attr) == KPROF_A_ONLY || nla_type(attr) == KPROF_A_ONLY_AT)
			fits = append(request->only, &request->only_count, KPROF_MAX_GLOBS, attr);
		else if (nla_type(attr) == KPROF_A_SKIP)
			fits = append(request->skip, &request->skip_count, KPROF_MAX_GLOBS, attr);
		else if (nla_type(attr) == KPROF_A_LATENCY || nla_type(attr) == KPROF_A_LATENCY_AT)
			fits = append(request->latency, &request->latency_count, KPROF_MAX_GLOBS,
				      attr);
		else if (nla_type(attr) == KPROF_A_EVENT)
			fits = append(request->events, &request->event_count, KPROF_MAX_EVENTS,
				      attr);
		if (!fits)
			return kprof_refuse(info->extack, attr, -E2BIG,
					    "too many: the limits are 64 globs of each kind and 8 events");
	}
	return 0;
}

static int do_start(struct sk_buff *skb, struct genl_info *info)
{
	struct kprof_request *request = kzalloc(sizeof(*request), GFP_KERNEL);
	int err;

	if (!request)
		return -ENOMEM;
	err = parse_start(info, request) ?:
	      kprof_netlink_authorize(skb, kprof_rate_is_exact(request->hz), info->extack) ?:
	      kprof_capture_start(request) ?:
	      do_status(skb, info);
	kfree(request);
	return err;
}

static int do_control(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *id = info->attrs[KPROF_A_ID];
	u8 command = info->genlhdr->cmd;
	int err;

	if (id && (!kprof_capture || nla_get_u32(id) != kprof_capture->id))
		return kprof_refuse(info->extack, NULL, -ESTALE,
				    "another kprofctl has discarded this capture");
	if (!kprof_capture && command == KPROF_CMD_RESET)
		return 0;
	if (!kprof_capture)
		return kprof_refuse(info->extack, NULL, -ENODATA,
				    "there is no capture; begin one with 'kprofctl start'");
	err = kprof_netlink_authorize(skb, kprof_capture->engine_id == KPROF_ENGINE_EXACT,
				      info->extack);
	if (err)
		return err;

	if (command == KPROF_CMD_STOP)
		kprof_capture_stop();
	else if (command == KPROF_CMD_RESET)
		kprof_capture_discard();
	else
		kprof_capture->saved = true;
	return 0;
}

static int do_command(struct sk_buff *skb, struct genl_info *info)
{
	int err = kprof_netlink_authorize(skb, false, info->extack);

	if (err)
		return err;
	if (mutex_lock_interruptible(&kprof_lock))
		return -EINTR;
	if (info->genlhdr->cmd == KPROF_CMD_START)
		err = do_start(skb, info);
	else if (info->genlhdr->cmd == KPROF_CMD_STATUS)
		err = do_status(skb, info);
	else
		err = do_control(skb, info);
	mutex_unlock(&kprof_lock);
	return err;
}

#define COMMAND(command, rules)							\
	{									\
		.cmd = command,							\
		.doit = do_command,						\
		.policy = rules,						\
		.maxattr = ARRAY_SIZE(rules) - 1,				\
	}

static const struct genl_ops operations[] = {
	COMMAND(KPROF_CMD_START, start_policy),
	COMMAND(KPROF_CMD_STOP, control_policy),
	COMMAND(KPROF_CMD_RESET, control_policy),
	COMMAND(KPROF_CMD_MARK_SAVED, control_policy),
	COMMAND(KPROF_CMD_STATUS, status_policy),
	{
		.cmd = KPROF_CMD_READ,
		.dumpit = kprof_tables_dump,
		.policy = read_policy,
		.maxattr = ARRAY_SIZE(read_policy) - 1,
	},
};

/* parallel_ops: starting and stopping are too slow to do under the lock that all families share. */
struct genl_family kprof_family __ro_after_init = {
	.name = KPROF_GENL_NAME,
	.version = KPROF_GENL_VERSION,
	.module = THIS_MODULE,
	.ops = operations,
	.n_ops = ARRAY_SIZE(operations),
	.parallel_ops = true,
};

/* A recorder that is killed must not leave the machine slowed down. */
static int socket_event(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *socket = data;

	if (event != NETLINK_URELEASE || socket->protocol != NETLINK_GENERIC ||
	    !net_eq(socket->net, &init_net) || !socket->portid ||
	    socket->portid != READ_ONCE(kprof_owner_portid))
		return NOTIFY_DONE;

	mutex_lock(&kprof_lock);
	if (socket->portid == kprof_owner_portid && kprof_capture->binding == KPROF_BINDING_DISCARD)
		kprof_capture_discard();
	else if (socket->portid == kprof_owner_portid)
		kprof_capture_stop();
	mutex_unlock(&kprof_lock);
	return NOTIFY_OK;
}

static struct notifier_block socket_notifier = { .notifier_call = socket_event };

int kprof_netlink_init(void)
{
	int err;

	netlink_register_notifier(&socket_notifier);
	err = genl_register_family(&kprof_family);
	if (err)
		netlink_unregister_notifier(&socket_notifier);
	return err;
}

void kprof_netlink_exit(void)
{
	genl_unregister_family(&kprof_family);
	netlink_unregister_notifier(&socket_notifier);
}
