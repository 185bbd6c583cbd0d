/* SPDX-License-Identifier: GPL-2.0 */
/* Writers of other tools' formats. */
#ifndef KPROF_EXPORT_H
#define KPROF_EXPORT_H

#include "report/view.h"

struct kprof_exporter {
	const char *name;
	/* A format has one of these: the second if it shows one column of the stacks at a time. */
	bool (*write)(const struct kprof_model *model, const char *path, GError **error);
	bool (*write_column)(const struct kprof_report *report, unsigned int column,
			     const char *path, GError **error);
	bool needs_samples;
};

extern const struct kprof_exporter kprof_flame_exporter, kprof_folded_exporter,
	kprof_pprof_exporter, kprof_callgrind_exporter, kprof_gmon_exporter, kprof_dhat_exporter,
	kprof_trace_exporter;

/* One flame graph of an old report and a new, whose metrics have one unit. */
bool kprof_flame_write_diff(const struct kprof_report reports[2], const char *path, GError **error);

#endif
