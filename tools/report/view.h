/* SPDX-License-Identifier: GPL-2.0 */
/* A report is a common header and one view of the model, as text or JSON. */
#ifndef KPROF_VIEW_H
#define KPROF_VIEW_H

#include <json_object.h>
#include <stdio.h>

#include "model/model.h"
#include "util/error.h"

struct kprof_report {
	const struct kprof_model *model;
	uint64_t top;		/* the most rows to show */
	FILE *out;
};

struct kprof_view {
	const char *name;
	bool needs_samples;
	void (*print)(const struct kprof_report *report);
	void (*add_json)(const struct kprof_report *report, struct json_object *root);
};

extern const struct kprof_view kprof_flat_view;
extern const struct kprof_view kprof_samples_view;

const struct kprof_view *kprof_view_find(const char *name, GError **error);
void kprof_view_print(const struct kprof_view *view, const struct kprof_report *report);
void kprof_view_print_json(const struct kprof_view *view, const struct kprof_report *report);

/* A weight in the unit of its metric. */
char *kprof_view_weight(const struct kprof_metric *metric, double weight);

#endif
