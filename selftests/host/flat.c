// SPDX-License-Identifier: GPL-2.0
/* The flat report's arithmetic, on profiles whose answers are known. */
#include "lib/synthetic.h"
#include "lib/test.h"

static struct json_object *report_of(const struct kprof_profile *profile)
{
	save(profile, "kprof.data");
	return run_json("kprofctl report --json");
}

static uint32_t add_call(struct kprof_profile *profile, uint32_t parent, const char *image,
			 const char *name, int64_t self_ns)
{
	return add_path(kprof_profile_cpu(profile, 0), parent, KPROF_PATH_CALL,
			add_symbol(profile, image, name), self_ns, 1);
}

/* The slow way: every path adds its weight once to each distinct function above it. */
static void add_totals(const struct kprof_cpu_profile *cpu, double *totals, uint32_t symbols)
{
	for (uint32_t id = 0; id < cpu->paths->len; id++) {
		g_autofree bool *seen = g_new0(bool, symbols);

		for (uint32_t at = id; kprof_path_has_code(kprof_cpu_path(cpu, at));
		     at = kprof_cpu_path(cpu, at)->parent) {
			uint32_t symbol = kprof_cpu_path(cpu, at)->code.symbol;

			totals[symbol] += seen[symbol] ? 0 : (double)kprof_cpu_weight(cpu, id)->weight;
			seen[symbol] = true;
		}
	}
}

TEST(self_times_sum_and_totals_count_recursion_once)
{
	for (uint32_t seed = 0; seed < 20; seed++) {
		struct kprof_profile *profile = new_profile(seed % 2);
		GRand *random = keep(g_rand_new_with_seed(seed));
		struct json_object *report;
		double *totals, self_ns = 0;

		grow_at_random(profile, random, 200);
		grow_at_random(profile, random, 200);
		totals = keep(g_new0(double, profile->symbols->len));
		kprof_for_each_cpu(cpu, profile)
			add_totals(cpu, totals, profile->symbols->len);

		report = report_of(profile);
		for (uint32_t id = 1; id < profile->symbols->len; id++) {
			struct json_object *row = function(report, kprof_profile_symbol(profile, id)->name);

			EXPECT_EXACTLY(totals[id], number(row, "/total_ns"));
			self_ns += number(row, "/self_ns");
		}
		EXPECT_EXACTLY(number(report, "/domains/kernel/ns"), self_ns);
	}
}

TEST(user_guest_idle_and_kprof_are_outside_the_percentages)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	struct kprof_cpu_profile *cpu = kprof_profile_cpu(profile, 0);
	uint32_t task = add_path(cpu, 0, KPROF_PATH_TASK, 0, 5000, 0);
	uint32_t ioctl = add_call(profile, task, "kvm", "kvm_vcpu_ioctl", 750);
	struct json_object *report;

	add_call(profile, ioctl, "kvm_intel", "vmx_vcpu_run", 9000);
	add_call(profile, add_path(cpu, 0, KPROF_PATH_IDLE, 0, 0, 0), "kernel", "do_idle", 7000);
	add_call(profile, add_call(profile, task, "kprof", "do_command", 10), "kernel", "kfree", 20);
	add_call(profile, task, "kernel", "vfs_read", 250);
	add_call(profile, task, "kernel", "below_the_noise", -3);
	report = report_of(profile);

	EXPECT_EXACTLY(1000, number(report, "/domains/kernel/ns"));
	EXPECT_EXACTLY(5000, number(report, "/domains/user/ns"));
	EXPECT_EXACTLY(9000, number(report, "/domains/guest/ns"));
	EXPECT_EXACTLY(7000, number(report, "/domains/idle/ns"));
	EXPECT_EXACTLY(30, number(report, "/domains/kprof/ns"));
	EXPECT_EXACTLY(0, number(function(report, "below_the_noise"), "/self_ns"));
	EXPECT_CONTAINS("75.00%  750 ns  75.00%  750 ns        8      1     750 ns      750 ns  kvm     kvm_vcpu_ioctl",
			run("kprofctl report"));
}

TEST(pieces_join_their_function_and_namesakes_stay_apart)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_EXACT);
	uint32_t task = add_path(kprof_profile_cpu(profile, 0), 0, KPROF_PATH_TASK, 0, 0, 0);
	struct json_object *report;

	add_call(profile, task, "kernel", "work.cold", 100);
	add_call(profile, task, "kernel", "work", 800);
	add_call(profile, task, "kernel", "__pfx_work", 100);
	add_call(profile, task, "kernel", "show", 30);
	add_call(profile, task, "kernel", "show", 20);
	add_call(profile, task, "odd\033[2J", "\"caf\xc3\xa9\xc3\"\n", 10);
	report = report_of(profile);

	EXPECT_EXACTLY(1000, number(function(report, "work"), "/self_ns"));
	EXPECT_STREQ("show", text(report, "/functions/1/name"));
	EXPECT_STREQ("show", text(report, "/functions/2/name"));
	EXPECT_STREQ("\"caf\xc3\xa9\\xc3\"\\x0a", text(report, "/functions/3/name"));
	EXPECT_EQ(NULL, member(report, "/functions/4"));
	EXPECT_CONTAINS("odd\\x1b[2J", run("kprofctl report"));
}

TEST_HARNESS_MAIN
