/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a growing profile that came after a mark. */
#ifndef KPROF_INTERVAL_H
#define KPROF_INTERVAL_H

#include "profile.h"

/* Makes @mark, which starts as a new profile, remember how far @whole has come. */
void kprof_interval_mark(struct kprof_profile *mark, const struct kprof_profile *whole);
/*
 * A profile of its own, with only the paths and symbols that were used since
 * @mark, and no timestamps. Levels, such as live bytes, are kept as they stand.
 */
struct kprof_profile *kprof_interval_new(const struct kprof_profile *whole,
					 struct kprof_profile *mark);

#endif
