// SPDX-License-Identifier: GPL-2.0
/* BPF programs that take each other's place faster than anybody could poll. */
#include <sys/prctl.h>

#include "lib/bpf.h"
#include "lib/test.h"
#include "support/torture.h"

TEST(a_bpf_program_never_gets_the_name_of_another)
{
	static const char *const names[] = { "ash", "elm", "oak", "yew", "fir" };
	unsigned int named = 0, misnamed = 0, unknown = 0;

	start("-e timer --hz 10k");
	/* The task has the name of the program that it runs. */
	for (unsigned int i = 0; i < 60 + scaled(1000); i++) {
		prctl(PR_SET_NAME, names[i % G_N_ELEMENTS(names)]);
		run_fleeting_bpf(names[i % G_N_ELEMENTS(names)], 2000);
		usleep(1000 * (i % 13));
	}
	stop_and_report();

	for (struct json_object **sample = elements(run_json("kprofctl report --view samples --json"), "/timeline");
	     *sample; sample++) {
		const char *pc = text(*sample, "/pc");

		if (strstr(pc, "unknown"))
			unknown++;
		else if (!g_regex_match_simple("^bpf_prog_[0-9a-f]{16}_", pc, 0, 0))
			continue;
		else if (strstr(pc + strlen("bpf_prog_") + 16, text(*sample, "/task")))
			named++;
		else
			misnamed++;
	}
	TH_LOG("%u samples named, %u unknown", named, unknown);
	EXPECT_EQ(0, misnamed);
	EXPECT_GT(named, 3 * unknown + 500);
}

TEST_HARNESS_MAIN
