/* SPDX-License-Identifier: GPL-2.0 */
/* Writers of other tools' formats. */
#ifndef KPROF_EXPORT_H
#define KPROF_EXPORT_H

#include "model/model.h"

struct kprof_exporter {
	const char *name;
	bool (*write)(const struct kprof_model *model, const char *path, GError **error);
};

extern const struct kprof_exporter kprof_gmon_exporter, kprof_pprof_exporter;

#endif
