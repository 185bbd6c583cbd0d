// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdlib.h>

#include "link.h"

#define REPLY_BYTES	(64 << 10)
#define START_BYTES	(128 << 10)

struct kprof_link {
	struct nl_sock *socket;
	int family;
	struct nl_msg *request;
	GHashTable *labels;	/* offset in the request -> text */
	int last_errno;
};

static bool is_locked_down(void)
{
	g_autofree char *modes = NULL;

	return g_file_get_contents("/sys/kernel/security/lockdown", &modes, NULL, NULL) &&
	       !strstr(modes, "[none]");
}

static bool explain_absence(GError **error)
{
	if (g_file_test("/sys/module/kprof", G_FILE_TEST_EXISTS))
		return kprof_fail(error,
				  "the kprof module answers only in the initial network namespace; run kprofctl outside the container");
	if (is_locked_down())
		return kprof_fail(error,
				  "the kprof module is not loaded, and kernel lockdown (Secure Boot) accepts only signed ones: enrol DKMS's key with 'mokutil --import /var/lib/dkms/mok.pub', or sign kprof.ko with the kernel's scripts/sign-file and an enrolled key");
	return kprof_fail(error,
			  "the kprof module is not loaded; run 'insmod kprof.ko' as root or, if it is installed, 'modprobe kprof' to see why it did not load");
}

static bool connect_to_module(struct kprof_link *link, GError **error)
{
	int on = 1, err = link->socket ? genl_connect(link->socket) : -NLE_NOMEM;

	if (err)
		return kprof_fail(error, "cannot open a netlink socket: %s", nl_geterror(err));
	/* Asking for a family by name makes the kernel load the module that has its alias. */
	link->family = genl_ctrl_resolve(link->socket, KPROF_GENL_NAME);
	if (link->family < 0)
		return explain_absence(error);

	setsockopt(nl_socket_get_fd(link->socket), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on));
	setsockopt(nl_socket_get_fd(link->socket), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on));
	nl_socket_set_buffer_size(link->socket, REPLY_BYTES, START_BYTES);
	nl_socket_set_msg_buf_size(link->socket, REPLY_BYTES);
	nl_socket_disable_auto_ack(link->socket);
	return true;
}

struct kprof_link *kprof_link_open(GError **error)
{
	struct kprof_link *link kprof_auto(kprof_link) = g_new0(struct kprof_link, 1);

	link->socket = nl_socket_alloc();
	link->labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return connect_to_module(link, error) ? g_steal_pointer(&link) : NULL;
}

void kprof_link_free(struct kprof_link *link)
{
	nlmsg_free(link->request);
	nl_socket_free(link->socket);
	g_hash_table_unref(link->labels);
	g_free(link);
}

struct nl_msg *kprof_link_begin(struct kprof_link *link, enum kprof_cmd command)
{
	nlmsg_free(link->request);
	g_hash_table_remove_all(link->labels);
	link->request = nlmsg_alloc_size(command == KPROF_CMD_START ? START_BYTES : 256);
	g_assert(link->request);
	genlmsg_put(link->request, NL_AUTO_PORT, NL_AUTO_SEQ, link->family, 0,
		    command == KPROF_CMD_READ ? NLM_F_DUMP : NLM_F_ACK, command,
		    KPROF_GENL_VERSION);
	return link->request;
}

void kprof_link_label(struct kprof_link *link, const char *option, const char *value)
{
	g_hash_table_insert(link->labels, GUINT_TO_POINTER(nlmsg_hdr(link->request)->nlmsg_len),
			    g_strdup_printf("%s '%s': ", option, value));
}

/* An error or the end of a dump: an errno, then the extended ack. */
static bool take_outcome(struct kprof_link *link, struct nlmsghdr *reply, GError **error)
{
	int fixed = reply->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	struct nlattr *attrs[NLMSGERR_ATTR_MAX + 1] = {};
	const char *label = NULL, *cause;

	link->last_errno = -*(int *)nlmsg_data(reply);
	if (!link->last_errno)
		return true;

	nlmsg_parse(reply, fixed, attrs, NLMSGERR_ATTR_MAX, NULL);
	if (attrs[NLMSGERR_ATTR_OFFS])
		label = g_hash_table_lookup(link->labels,
					    GUINT_TO_POINTER(nla_get_u32(attrs[NLMSGERR_ATTR_OFFS])));
	if (!attrs[NLMSGERR_ATTR_MSG])
		return kprof_fail(error, "the kprof module failed: %s",
				  g_strerror(link->last_errno));
	cause = nla_get_string(attrs[NLMSGERR_ATTR_MSG]);
	if (g_str_has_prefix(cause, "kprof: "))
		cause += strlen("kprof: ");
	return kprof_fail(error, "%s%s", label ? label : "", cause);
}

static bool take_reply(struct nlmsghdr *reply, kprof_reply_fn *on_reply, void *data, GError **error)
{
	struct nlattr *attrs[KPROF_A_MAX + 1];

	if (genlmsg_hdr(reply)->version != KPROF_GENL_VERSION ||
	    genlmsg_parse(reply, 0, attrs, KPROF_A_MAX, NULL))
		return kprof_fail(error,
				  "the loaded kprof module is from another release than this kprofctl; reload it");
	if (on_reply)
		on_reply(attrs, reply, data);
	return true;
}

bool kprof_link_send(struct kprof_link *link, kprof_reply_fn *on_reply, void *data, GError **error)
{
	int size = nl_send_auto(link->socket, link->request);

	while (size >= 0) {
		g_autofree unsigned char *replies = NULL;
		struct sockaddr_nl sender;

		size = nl_recv(link->socket, &sender, &replies, NULL);
		if (size < 0 || sender.nl_pid)
			continue;
		for (struct nlmsghdr *reply = (void *)replies; nlmsg_ok(reply, size);
		     reply = nlmsg_next(reply, &size)) {
			if (reply->nlmsg_seq != nlmsg_hdr(link->request)->nlmsg_seq)
				continue;
			if (reply->nlmsg_type == NLMSG_ERROR || reply->nlmsg_type == NLMSG_DONE)
				return take_outcome(link, reply, error);
			if (!take_reply(reply, on_reply, data, error))
				return false;
		}
		size = 0;
	}
	return kprof_fail(error, "cannot talk to the kprof module: %s", nl_geterror(size));
}

int kprof_link_errno(const struct kprof_link *link)
{
	return link->last_errno;
}
