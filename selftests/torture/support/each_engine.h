/* SPDX-License-Identifier: GPL-2.0 */
/* TEST_F(engine, ...) runs once for each engine, which it finds in variant->engine. */
#ifndef EACH_ENGINE_H
#define EACH_ENGINE_H

#include "lib/test.h"
#include "torture.h"

FIXTURE(engine) {};

FIXTURE_VARIANT(engine) {
	const struct engine *engine;
};

FIXTURE_VARIANT_ADD(engine, sample) { &sample_engine };
FIXTURE_VARIANT_ADD(engine, exact) { &exact_engine };
FIXTURE_VARIANT_ADD(engine, timeline) { &timeline_engine };
FIXTURE_VARIANT_ADD(engine, alloc) { &alloc_engine };

FIXTURE_SETUP(engine)
{
	load_kprof();
}

FIXTURE_TEARDOWN(engine)
{
}

#endif
