// SPDX-License-Identifier: GPL-2.0
/* The sampler's call chains, against the kernel's unwinder, known callers and perf. */
#include <fcntl.h>

#include "debug/kallsyms.h"
#include "lib/chains.h"
#include "lib/test.h"

/* The arm64 kernel is built without tail calls. */
#ifdef __aarch64__
#define TAIL_CHAINS "(_c[+x0-9a-f]+ < fixture_tail_b < fixture_tail_a|_b[+x0-9a-f]+ < fixture_tail_a|_a[+x0-9a-f]+)"
#else
#define TAIL_CHAINS "[+]0x[0-9a-f]+"
#endif

static double count_samples(const char *filter)
{
	return strtod(run("cat samples | %s | wc -l", filter), NULL);
}

TEST(identical_to_the_kernel_unwinder)
{
	struct json_object *report = check_chains(1);

	EXPECT_GT(number(report, "/unwinds/checked"), 5000);
	EXPECT_EXACTLY(0, number(report, "/unwinds/mismatched"));

	run("kprofctl report --view samples >samples");
	EXPECT_GT(count_samples("grep ' < fixture_split < fixture_run_timed < '"), 500);
	EXPECT_EXACTLY(0, count_samples("grep ' fixture_share_.*+0x' | grep -v ' < fixture_split < fixture_run_timed < '"));
}

TEST(the_caller_is_kept_on_every_instruction)
{
	start("-e timer --hz 100k");
	fixture(FIXTURE_TAIL_CALLS, 200000);
	stop_and_report();

	run("kprofctl report --view samples | grep ' fixture_tail_.+0x' >samples");
	EXPECT_GT(count_samples("grep -F '+0x0 '"), 10);
	EXPECT_EXACTLY(0, count_samples("grep -vE '" TAIL_CHAINS " < fixture_run_timed < '"));
}

TEST(chains_past_the_depth_limit_share_a_marked_root)
{
	struct json_object *report;
	double ns;

	start("-e timer --hz 1k");
	/* Until the fixture has been named, each of these chains adds a third of a period. */
	ns = -(double)clock();
	for (int i = 0; i < 200; i++)
		fixture(FIXTURE_RECURSE_AND_SPIN, 300);
	ns = (ns + (double)clock()) * 1e9 / CLOCKS_PER_SEC;
	report = stop_and_report();

	EXPECT_NEAR(ns / 1e6, number(report, "/events/0/truncated"), 30);
	EXPECT_TRUE(has_note(report, "incomplete call chains"));
	EXPECT_NEAR(ns, number(function(report, "fixture_recurse"), "/total_ns"), ns / 10);
	EXPECT_STREQ("[truncated]\n",
		     run("kprofctl export --to folded -o - | grep -v fixture_run_timed | grep fixture_recurse | cut -d';' -f2 | uniq"));
}

/* Uneven, or perf's fixed period would lock onto it. */
static void read_and_write_unevenly(void)
{
	int zero = open("/dev/zero", O_RDWR);
	GRand *random = g_rand_new_with_seed(1);
	char byte;

	for (int i = 0; i < 500000; i++)
		if ((g_rand_boolean(random) ? read(zero, &byte, 1) : write(zero, &byte, 1)) != 1)
			fail("/dev/zero is broken");
	close(zero);
}

/* Debian 12's perf finds no symbols in the arm64 kernel. @addresses are in rising order. */
static void name_addresses(char *addresses, const char *path)
{
	const GArray *symbols = kprof_kallsyms_read()->symbols;
	const struct kprof_symbol *found = (const void *)symbols->data, *next = found;
	const struct kprof_symbol *end = found + symbols->len;
	GString *names = g_string_new(NULL);

	for (uint64_t address; (address = strtoull(addresses, &addresses, 16));) {
		/* The kernel's own symbols come first, in order; of aliases, the first counts. */
		for (; next < end && next->address <= address; next++)
			if (next->address > found->address)
				found = next;
		g_string_append_printf(names, "%s\n", found->name);
	}
	write_file(path, names->str);
}

TEST(hottest_functions_agree_with_perf)
{
	struct json_object *report;
	double perf_total = 0, total;
	char **lines;
	pid_t perf;

	start(keep(g_strdup_printf("-e timer --hz 10k -p %d", getpid())));
	read_and_write_unevenly();
	report = stop_and_report();
	total = number(report, "/domains/kernel/samples");

	perf = run_in_background("perf record -q -e cpu-clock:k -F 10000 -N -B -o perf.data -i -p %d",
				 getpid());
	wait_until("test -s perf.data");
	sleep(2);
	read_and_write_unevenly();
	finish(perf, SIGINT);
	name_addresses(run("perf script -F ip | sort"), "names");
	lines = g_strsplit(run("sort names | uniq -c | sort -rn"), "\n", -1);
	for (char **line = lines; *line; line++)
		perf_total += strtod(*line, NULL);

	ASSERT_GT(perf_total, 1000);
	for (int i = 0; i < 5 && lines[i]; i++) {
		char *name;
		double share = strtod(lines[i], &name) / perf_total;

		EXPECT_TRUE(is_near(name, number(function(report, name + 1), "/samples") / total, share,
				    5 * sqrt(share * (1 - share) * (1 / total + 1 / perf_total))));
	}
}

TEST_HARNESS_MAIN
