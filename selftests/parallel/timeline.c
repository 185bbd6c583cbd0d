// SPDX-License-Identifier: GPL-2.0
/* Slices of calls that return on another CPU. */
#include "lib/slices.h"
#include "lib/test.h"

TEST(a_call_that_migrates_is_one_slice)
{
	GArray *migrants, *arrivals;

	start("--timeline --only fixture_migrant,fixture_arrived");
	EXPECT_EQ(100, fixture(FIXTURE_MIGRATE, 100));
	stop_and_report();

	migrants = slices_of("fixture_migrant");
	arrivals = slices_of("fixture_arrived");
	ASSERT_EQ(100, migrants->len);
	ASSERT_EQ(100, arrivals->len);
	for (unsigned int i = 1; i < migrants->len; i++) {
		ASSERT_NE(slice_at(migrants, i - 1)->cpu, slice_at(migrants, i)->cpu);
		ASSERT_LT(slice_at(migrants, i)->start_ns, slice_at(arrivals, i)->start_ns);
	}
}

TEST_HARNESS_MAIN
