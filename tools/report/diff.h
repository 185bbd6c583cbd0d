/* SPDX-License-Identifier: GPL-2.0 */
/* What changed between two profiles, function by function. */
#ifndef KPROF_DIFF_H
#define KPROF_DIFF_H

#include "view.h"

/*
 * Each takes the old report and the new, whose metrics have one unit. Both
 * choose functions by their patterns; the limits and the stream are the new one's.
 */
void kprof_diff_print(const struct kprof_report reports[2]);
void kprof_diff_print_json(const struct kprof_report reports[2]);

#endif
