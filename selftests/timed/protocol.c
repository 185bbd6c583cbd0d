// SPDX-License-Identifier: GPL-2.0
/* What the module and kprofctl agree on. */
#include <linux/kprof.h>
#include <netlink/genl/genl.h>

#include "capture/link.h"
#include "lib/test.h"

TEST(the_module_and_the_tool_have_one_version)
{
	load_kprof();
	EXPECT_STREQ(run("kprofctl --version"), run("echo kprofctl $(cat /sys/module/kprof/version)"));
}

static int refusal_of(struct kprof_link *link)
{
	g_autoptr(GError) error = NULL;

	return kprof_link_send(link, NULL, NULL, &error) ? 0 : kprof_link_errno(link);
}

TEST(the_policy_is_strict)
{
	struct kprof_link *link;
	struct nl_msg *request;

	load_kprof();
	link = kprof_link_open(NULL);
	kprof_link_begin(link, KPROF_CMD_START);
	EXPECT_EQ(EINVAL, refusal_of(link));
	nla_put_u32(kprof_link_begin(link, KPROF_CMD_START), KPROF_A_HZ, KPROF_MAX_HZ + 1);
	EXPECT_EQ(ERANGE, refusal_of(link));
	nla_put_u8(kprof_link_begin(link, KPROF_CMD_START), KPROF_A_HZ, 1);
	EXPECT_EQ(EINVAL, refusal_of(link));
	nla_put_u32(kprof_link_begin(link, KPROF_CMD_STATUS), KPROF_A_HZ, 1);
	EXPECT_EQ(EINVAL, refusal_of(link));
	nla_put_u32(kprof_link_begin(link, KPROF_CMD_RESET), KPROF_A_MAX + 1, 1);
	EXPECT_EQ(EINVAL, refusal_of(link));
	kprof_link_begin(link, 99);
	EXPECT_EQ(EOPNOTSUPP, refusal_of(link));

	request = kprof_link_begin(link, KPROF_CMD_READ);
	nla_put_u32(request, KPROF_A_ID, 12345);
	nla_put_u32(request, KPROF_A_TABLE, KPROF_TABLE_PATHS);
	EXPECT_EQ(ESTALE, refusal_of(link));
}

TEST_HARNESS_MAIN
