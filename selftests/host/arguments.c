// SPDX-License-Identifier: GPL-2.0
/* The command line, as far as it goes without a module. */
#include <linux/kprof.h>

#include "lib/test.h"
#include "util/quantity.h"

static uint64_t parsed(const char *typed, enum kprof_quantity quantity)
{
	uint64_t value = 0;

	kprof_parse_quantity("--option", typed, quantity, 1, 1ULL << 50, &value, NULL);
	return value;
}

TEST(rates_as_people_type_them)
{
	static const char *const ten_mhz[] = {
		"10000000", "10M", "10MHz", "10mhz", "10 MHz", "1e7", "1E+07", "10,000,000",
		"10_000_000", "10 000 000", "10000k", "0.01GHz", ".01G", " 10M\r\n", "10000000.0",
		"10000000Hz",
	};
	static const char *const junk[] = {
		"", " ", "M", "ten", "-5", "0", "0.5", "1.5", "10MB", "10 M Hz", "0x10", "inf", "nan",
		"1e", "1e999", "1,5", "10,00", "1..2", "10M5", "\xff",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(ten_mhz); i++)
		EXPECT_TRUE(is_near(ten_mhz[i], parsed(ten_mhz[i], KPROF_QUANTITY_HZ), 1e7, 0));
	for (size_t i = 0; i < G_N_ELEMENTS(junk); i++)
		EXPECT_TRUE(is_near(junk[i], parsed(junk[i], KPROF_QUANTITY_HZ), 0, 0));
	EXPECT_EQ(1100, parsed("1.1k", KPROF_QUANTITY_HZ));
}

TEST(sizes_durations_and_cpus)
{
	uint32_t mask[KPROF_MAX_CPUS / 32] = {};

	EXPECT_EQ(16 << 20, parsed("16MiB", KPROF_QUANTITY_BYTES));
	EXPECT_EQ(1536, parsed("1.5k", KPROF_QUANTITY_BYTES));
	EXPECT_EQ(2500000000, parsed("2.5", KPROF_QUANTITY_NS));
	EXPECT_EQ(500000000, parsed("500ms", KPROF_QUANTITY_NS));
	EXPECT_EQ(120000000000, parsed("2m", KPROF_QUANTITY_NS));

	ASSERT_TRUE(kprof_parse_cpus("-C", "0, 2-3,33", mask, NULL));
	EXPECT_EQ(0xd, mask[0]);
	EXPECT_EQ(0x2, mask[1]);
	EXPECT_FALSE(kprof_parse_cpus("-C", "3-2", mask, NULL));
	EXPECT_FALSE(kprof_parse_cpus("-C", "1,,2", mask, NULL));
	EXPECT_FALSE(kprof_parse_cpus("-C", "8192", mask, NULL));
}

TEST(mistakes_get_one_line)
{
	EXPECT_TRUE(is_refused("--hz '0' is out of range: give 1 Hz to 1,000,000,000 Hz",
			       "kprofctl start --hz 0"));
	EXPECT_TRUE(is_refused("--hz 'fa\\x0ast' is not a rate", "kprofctl start --hz 'fa\nst'"));
	EXPECT_TRUE(is_refused("--hz", "kprofctl start --hz"));
	EXPECT_TRUE(is_refused("--hertz", "kprofctl start --hertz 5"));
	EXPECT_TRUE(is_refused("does not take '10M'", "kprofctl start 10M"));
	EXPECT_TRUE(is_refused("'begin' is not a command", "kprofctl begin"));
	EXPECT_TRUE(is_refused("--only is empty", "kprofctl start --hz 10M --only ''"));
	EXPECT_TRUE(is_refused("the limit is 64", "kprofctl start --only $(seq -s, -f f%%g 65)"));
	EXPECT_TRUE(is_refused("--buffer '2G' is out of range", "kprofctl start --buffer 2G"));
	EXPECT_TRUE(is_refused("not both", "kprofctl record -d 1 -- true"));
	EXPECT_TRUE(is_refused("is not one of: flat", "kprofctl report --view pie"));
}

TEST(every_command_has_help_with_an_example)
{
	char **names = keep(g_strsplit(run("kprofctl --help | sed -n 's/^  \\([a-z]*\\)  *[A-Z].*/\\1/p'"),
				       "\n", -1));

	ASSERT_GT(g_strv_length(names), 7);
	for (; **names; names++)
		EXPECT_CONTAINS(keep(g_strconcat("Examples:\n  kprofctl ", *names, NULL)),
				run("kprofctl %s --help", *names));
}

TEST_HARNESS_MAIN
