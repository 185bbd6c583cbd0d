/* SPDX-License-Identifier: GPL-2.0 */
/* What every test program includes. */
#ifndef TEST_H
#define TEST_H

#include <kselftest_harness.h>
#include <math.h>

#include "support.h"

/* A timed guest's clock races ahead while it waits for the host, so the runner does the timing. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 86400

#define EXPECT_NEAR(truth, value, tolerance) \
	EXPECT_TRUE(is_near(#value, value, truth, tolerance))
#define EXPECT_EXACTLY(truth, value)	EXPECT_NEAR(truth, value, 0)
#define EXPECT_CONTAINS(part, whole)	EXPECT_TRUE(contains(whole, part))

#endif
