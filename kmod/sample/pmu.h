/* SPDX-License-Identifier: GPL-2.0 */
/* Counters, through perf, which shares them fairly with its other users. All of these sleep. */
#ifndef KPROF_PMU_H
#define KPROF_PMU_H

#include "sampler.h"

int kprof_pmu_probe(const struct kprof_capture *capture, const struct kprof_event *event);
bool kprof_pmu_always_counts(const struct kprof_event *event);
int kprof_pmu_check_counting(struct kprof_capture *capture, unsigned int index);

int kprof_pmu_open(struct kprof_source *source);
void kprof_pmu_add_totals(struct kprof_source *source, struct kprof_event_counts *counts);
void kprof_pmu_close(struct kprof_source *source);

#endif
