/* SPDX-License-Identifier: GPL-2.0 */
/* The netlink socket to the module. */
#ifndef KPROF_LINK_H
#define KPROF_LINK_H

#include <linux/kprof.h>
#include <netlink/attr.h>
#include <netlink/msg.h>

#include "util/cleanup.h"
#include "util/error.h"

struct kprof_link;

/* Called with the attributes of each reply, by type. */
typedef void kprof_reply_fn(struct nlattr **attrs, struct nlmsghdr *reply, void *data);

struct kprof_link *kprof_link_open(GError **error);
void kprof_link_free(struct kprof_link *link);
KPROF_DEFINE_AUTO(kprof_link);

/* Starts the next request. The message belongs to the link, and has room for any valid one. */
struct nl_msg *kprof_link_begin(struct kprof_link *link, enum kprof_cmd command);
/* If the module blames the next attribute for a refusal, the error starts "OPTION 'VALUE': ". */
void kprof_link_label(struct kprof_link *link, const char *option, const char *value);
bool kprof_link_send(struct kprof_link *link, kprof_reply_fn *on_reply, void *data, GError **error);
/* The errno behind the last refusal. */
int kprof_link_errno(const struct kprof_link *link);

#endif
