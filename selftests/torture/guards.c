// SPDX-License-Identifier: GPL-2.0
/* Requests that kprofctl would never send, and senders who may not ask. */
#include <netlink/genl/genl.h>
#include <sched.h>

#include "support/direct.h"
#include "support/each_engine.h"

#define NOBODY		65534
#define KPTR_RESTRICT	"/proc/sys/kernel/kptr_restrict"

static struct nl_msg *begin_start(struct kprof_link *link, uint32_t hz)
{
	struct nl_msg *request = kprof_link_begin(link, KPROF_CMD_START);

	nla_put_u32(request, KPROF_A_HZ, hz);
	nla_put_u32(request, KPROF_A_RING_BYTES, KPROF_MIN_RING_BYTES);
	nla_put_u32(request, KPROF_A_MAX_PATHS, KPROF_MIN_PATHS);
	return request;
}

static struct nl_msg *begin_read(struct kprof_link *link, uint32_t id, uint32_t table)
{
	struct nl_msg *request = kprof_link_begin(link, KPROF_CMD_READ);

	nla_put_u32(request, KPROF_A_ID, id);
	nla_put_u32(request, KPROF_A_TABLE, table);
	return request;
}

static uint32_t capture_id(struct kprof_link *link)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();

	kprof_control_describe(link, profile, NULL);
	return profile->capture.id;
}

static bool all_is_forbidden(struct kprof_link *link, uint32_t id)
{
	bool forbidden = true;

	for (enum kprof_cmd command = KPROF_CMD_START; command < KPROF_CMD_READ; command++)
		forbidden &= try_command(link, command) == EPERM;
	for (uint32_t table = 0; table < __KPROF_TABLE_COUNT; table++) {
		begin_read(link, id, table);
		forbidden &= try_send(link) == EPERM;
	}
	return forbidden;
}

/* Neither a socket that root opened nor one of its own gets it anything. */
static bool outsider_gets_nothing(bool in_user_namespace)
{
	struct kprof_link *roots = open_link();
	uint32_t id = capture_id(roots);
	pid_t outsider = fork();

	if (outsider)
		return finish(outsider, 0) == 0;
	if (in_user_namespace ? unshare(CLONE_NEWUSER) : setuid(NOBODY))
		fail("cannot give up root");
	_exit(!all_is_forbidden(roots, id) || !all_is_forbidden(open_link(), id));
}

TEST_F(engine, outsiders_get_nothing)
{
	start(narrowed(variant->engine));
	EXPECT_TRUE(outsider_gets_nothing(false));
	EXPECT_TRUE(outsider_gets_nothing(true));
	do_known_work(20);
	EXPECT_TRUE(variant->engine->saw(stop_and_report(), 20));
}

TEST_F(engine, names_are_right_at_any_kptr_restrict)
{
	write_file(KPTR_RESTRICT, "2");
	start(narrowed(variant->engine));
	do_known_work(20);
	for (const char *const *level = (const char *[]){ "2", "1", "0", NULL }; *level; level++) {
		write_file(KPTR_RESTRICT, *level);
		EXPECT_TRUE(variant->engine->saw(stop_and_report(), 20));
	}
}

TEST(one_past_each_limit_is_refused)
{
	static const struct {
		int attribute;
		unsigned int count, size;
		uint32_t value;
	} excesses[] = {
		{ KPROF_A_RING_BYTES, 1, 4, KPROF_MIN_RING_BYTES - 1 },
		{ KPROF_A_RING_BYTES, 1, 4, KPROF_MAX_RING_BYTES + 1 },
		{ KPROF_A_MAX_PATHS, 1, 4, KPROF_MIN_PATHS - 1 },
		{ KPROF_A_MAX_PATHS, 1, 4, KPROF_MAX_PATHS + 1 },
		{ KPROF_A_CPU_MASK, 1, KPROF_MAX_CPUS / 8 + 4, 1 },
		{ KPROF_A_ONLY, KPROF_MAX_GLOBS + 1, 4, '*' },
		{ KPROF_A_SKIP, KPROF_MAX_GLOBS + 1, 4, '*' },
		{ KPROF_A_LATENCY, KPROF_MAX_GLOBS + 1, 4, '*' },
		{ KPROF_A_ONLY, 1, KPROF_MAX_GLOB_LEN + 2, '*' },
		{ KPROF_A_ONLY_AT, 1, (KPROF_MAX_ADDRESSES + 1) * 4, 0 },
		{ KPROF_A_EVENT, KPROF_MAX_EVENTS + 1, sizeof(struct kprof_event), KPROF_EVENT_TIMER },
	};
	static uint32_t payload[KPROF_MAX_ADDRESSES + 1];
	struct kprof_link *link;

	load_kprof();
	link = open_link();
	for (size_t i = 0; i < G_N_ELEMENTS(excesses); i++) {
		struct nl_msg *request = begin_start(link, KPROF_MAX_HZ);
		int err;

		payload[0] = excesses[i].value;
		for (unsigned int n = 0; n < excesses[i].count; n++)
			nla_put(request, excesses[i].attribute, (int)excesses[i].size, payload);
		err = try_send(link);
		EXPECT_TRUE(err == ERANGE || err == E2BIG) TH_LOG("row %zu: %s", i, g_strerror(err));
	}
}

/* Small and extreme values get furthest. */
static uint32_t random_word(GRand *random)
{
	static const uint32_t edges[] = { 0, 0, 1, 1, 2, 3, 4096, INT32_MAX, UINT32_MAX };

	return g_rand_int(random) % 4 ? edges[g_rand_int(random) % G_N_ELEMENTS(edges)] :
					g_rand_int(random);
}

static void add_noise(struct nl_msg *request, GRand *random)
{
	static const int sizes[] = { 0, 1, 4, 4, 4, 4, 8, sizeof(struct kprof_event) };
	uint32_t payload[sizeof(struct kprof_event) / 4] = {};
	struct nlmsghdr *header = nlmsg_hdr(request);

	for (int count = g_rand_int_range(random, 0, 3); count--;) {
		for (int i = 0; i < 3; i++)
			payload[i] = random_word(random);
		nla_put(request, g_rand_int_range(random, 0, KPROF_A_MAX + 2),
			sizes[g_rand_int(random) % G_N_ELEMENTS(sizes)], payload);
	}
	if (g_rand_int(random) % 8 == 0 && nlmsg_datalen(header) > (int)GENL_HDRLEN)
		((char *)nlmsg_data(header))[g_rand_int_range(random, GENL_HDRLEN, nlmsg_datalen(header))] ^= 0x44;
}

TEST(random_requests_are_answered)
{
	GRand *random = g_rand_new_with_seed(1);
	unsigned int refused = 0, served = 0;
	struct kprof_link *link;

	load_kprof();
	link = open_link();
	for (unsigned int i = 1000 + scaled(50000); i--;) {
		int kind = g_rand_int_range(random, 0, 8), err;

		if (kind < 2)
			add_noise(begin_start(link, 1000), random);
		else if (kind < 6)
			add_noise(begin_read(link, capture_id(link), random_word(random)), random);
		else
			add_noise(kprof_link_begin(link, g_rand_int_range(random, 0, KPROF_CMD_READ + 2)), random);
		err = try_send(link);
		ASSERT_NE(EIO, err);
		*(err ? &refused : &served) += 1;
	}
	EXPECT_GT(refused, 100);
	EXPECT_GT(served, 100);

	start(sample_engine.options);
	do_known_work(20);
	EXPECT_TRUE(sample_engine.saw(stop_and_report(), 20));
}

TEST_HARNESS_MAIN
