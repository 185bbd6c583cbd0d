/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_NETLINK_H
#define KPROF_NETLINK_H

#include <net/genetlink.h>

extern struct genl_family kprof_family;

int kprof_netlink_init(void);
void kprof_netlink_exit(void);
int kprof_netlink_authorize(const struct sk_buff *request, bool exact,
			    struct netlink_ext_ack *extack);

static inline u32 optional_u32(const struct nlattr *attr)
{
	return attr ? nla_get_u32(attr) : 0;
}

/* KPROF_CMD_READ, in tables.c */
int kprof_tables_dump(struct sk_buff *skb, struct netlink_callback *cb);

#endif
