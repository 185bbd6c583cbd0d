/* SPDX-License-Identifier: GPL-2.0 */
/* How far a profile can be trusted. The caller frees each result. */
#ifndef KPROF_QUALITY_H
#define KPROF_QUALITY_H

#include "model/model.h"

/* These need only the description and the counts. */
char *kprof_quality_engine(const struct kprof_profile *profile);
char *kprof_quality_line(const struct kprof_profile *profile);
GPtrArray *kprof_quality_capture_notes(const struct kprof_profile *profile);
double kprof_quality_overhead_ns(const struct kprof_profile *profile);
double kprof_quality_slowdown(const struct kprof_profile *profile);
double kprof_quality_achieved_hz(const struct kprof_cpu_row *counts, unsigned int event);

/* The capture's notes, and those that come from looking at its paths. */
GPtrArray *kprof_quality_notes(const struct kprof_model *model);

#endif
