// SPDX-License-Identifier: GPL-2.0
/* Naming code, and selecting it by name. */
#include <linux/filter.h>
#include <sys/socket.h>

#include "lib/bpf.h"
#include "lib/test.h"

static struct json_object *profile_reloads(const char *options)
{
	start(options);
	reload_twins("red blue red blue red");
	return stop_and_report();
}

TEST(modules_that_came_and_went_keep_their_names)
{
	struct json_object *report = profile_reloads("--hz 10M");

	EXPECT_EXACTLY(3, number(function(report, "red_work"), "/calls"));
	EXPECT_EXACTLY(2, number(function(report, "blue_work"), "/calls"));
	EXPECT_STREQ("kprof_blue", text(function(report, "blue_work"), "/image"));

	report = profile_reloads("--hz 5k");
	EXPECT_NEAR(12e6, number(function(report, "red_work"), "/self_ns"), 1.2e6);
	EXPECT_NEAR(8e6, number(function(report, "blue_work"), "/self_ns"), 9e5);
	EXPECT_NEAR(4e6, number(function(report, "blue_init"), "/self_ns"), 6e5);
}

TEST(a_name_also_selects_its_clones)
{
	char *clone = g_strchomp(run("grep -m1 '^[a-z].*\\.constprop\\.0$' /sys/kernel/tracing/available_filter_functions"));
	char *name = keep(g_strndup(clone, strcspn(clone, ".")));

	start(keep(g_strconcat("--hz 10M --only ", name, NULL)));
	EXPECT_CONTAINS(clone, run("cat /sys/kernel/tracing/enabled_functions"));
	run("kprofctl reset");
	EXPECT_STREQ("", run("cat /sys/kernel/tracing/enabled_functions"));
}

TEST(a_module_name_selects_within_that_module)
{
	struct json_object *report;

	start("--hz 10M --only 'kprof_fixture:*' --latency kprof-fixture.ko:fixture_parent");
	fixture(FIXTURE_LADDER, 7);
	report = stop_and_report();
	EXPECT_EXACTLY(14, number(function(report, "fixture_child"), "/calls"));
	for (struct json_object **row = elements(report, "/functions"); *row; row++)
		EXPECT_STREQ("kprof_fixture", text(*row, "/image"));
	EXPECT_EXACTLY(7, number(run_json("kprofctl report --view latency --json"), "/latency/0/calls"));

	EXPECT_TRUE(is_refused("matches no function of a loaded module",
			       "kprofctl start --hz 10M --only kprof_fixture:vfs_read"));
	EXPECT_TRUE(is_refused("matches no traceable", "kprofctl start --hz 10M --only kernel:memcpy"));
	EXPECT_TRUE(is_refused("drop the module", "kprofctl start --hz 10M --skip kernel:vfs_read"));
	write_file("/proc/sys/kernel/kptr_restrict", "2");
	EXPECT_TRUE(is_refused("kptr_restrict", "kprofctl start --hz 10M --only kernel:vfs_read"));
	write_file("/proc/sys/kernel/kptr_restrict", "0");
}

static const char *namesakes_timed_by(const char *glob)
{
	run("for twin in red blue; do insmod \"$MODULES/selftests/fixture/kprof_$twin.ko\" || exit; done");
	start(keep(g_strconcat("--hz 10M --only ", glob, NULL)));
	run("rmmod kprof_red kprof_blue");
	stop_and_report();
	return table_of(run_json("kprofctl report --json --sort image"), "/functions",
			"/image /name /calls");
}

TEST(a_name_selects_all_namesakes_and_a_module_one)
{
	EXPECT_STREQ("kprof_blue twin_namesake 1|kprof_red twin_namesake 1|",
		     namesakes_timed_by("twin_namesake"));
	EXPECT_STREQ("kprof_red twin_namesake 1|", namesakes_timed_by("kprof_red:twin_namesake"));
}

/* The kernel gives a classic filter no symbol, and puts its code among that of BPF programs. */
static void run_nameless_code(unsigned int times)
{
	static struct sock_filter code[1000];
	struct sock_fprog filter = { G_N_ELEMENTS(code), code };
	int ends[2];

	for (size_t i = 0; i < G_N_ELEMENTS(code); i++)
		code[i] = (struct sock_filter)BPF_STMT(BPF_ALU | BPF_ADD | BPF_K, 1);
	code[G_N_ELEMENTS(code) - 1] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0);
	if (socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) ||
	    setsockopt(ends[0], SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter)))
		fail("cannot attach a filter: %s", g_strerror(errno));
	while (times--)
		if (write(ends[1], "", 1) != 1)
			fail("the filter did not drop a packet");
}

TEST(code_without_a_symbol_stays_unknown)
{
	static const struct bpf_insn nothing[] = {
		{ .code = BPF_ALU64 | BPF_MOV }, { .code = BPF_JMP | BPF_EXIT },
	};
	union bpf_attr neighbour = {};
	struct json_object *report;

	neighbour.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	load_bpf(&neighbour, nothing, G_N_ELEMENTS(nothing));
	start("-e timer --hz 20k");
	run_nameless_code(20000);
	report = stop_and_report();

	/* The filter runs for 20 ms, and the cost of its samples comes on top. */
	EXPECT_GT(number(function(report, "[unknown]"), "/self_ns"), 1.5e7);
	EXPECT_EQ(NULL, strstr(table_of(report, "/functions", "/image"), "bpf|"));
	EXPECT_TRUE(has_note(report, "is in code that has no symbol"));
}

TEST(a_stripped_function_does_not_get_the_name_before_it)
{
	struct json_object *report;

	run("objcopy -N red_work \"$MODULES/selftests/fixture/kprof_red.ko\" stripped.ko");
	start("--hz 5k");
	run("insmod stripped.ko && rmmod kprof_red");
	report = stop_and_report();

	EXPECT_STREQ("kprof_red", text(function(report, "[unknown]"), "/image"));
	EXPECT_NEAR(4e6, number(function(report, "[unknown]"), "/self_ns"), 1e6);
	EXPECT_TRUE(has_note(report, "is in code that has no symbol"));
}

TEST_HARNESS_MAIN
