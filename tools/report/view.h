/* SPDX-License-Identifier: GPL-2.0 */
/* What a report is asked to show, and what all of its views share. */
#ifndef KPROF_VIEW_H
#define KPROF_VIEW_H

#include <json_object.h>
#include <stdio.h>

#include "model/branches.h"
#include "model/split.h"

struct kprof_images;

enum kprof_sort {
	KPROF_SORT_SELF,
	KPROF_SORT_TOTAL,
	KPROF_SORT_CALLS,
	KPROF_SORT_NAME,
	KPROF_SORT_IMAGE,
	KPROF_SORT_ADDRESS,
};

/* From @metric on, zero is each field's default. */
struct kprof_report {
	const struct kprof_model *model;
	uint64_t top;		/* the most rows to show */
	FILE *out;

	unsigned int metric;	/* to rank by */
	enum kprof_sort sort;
	unsigned int site_order;
	bool reverse;
	double min_percent;
	char **functions;	/* patterns: only these get a row */
	char **excluded;
	char **images;
	struct kprof_branch_options branches;
	const char *letters;	/* of --format */
	const char *unit;	/* of time per call */
	struct kprof_images *files;
	const char *source;	/* a source tree */

	const struct kprof_model *unfiltered;	/* if @model is a part of it */
	const GPtrArray *parts;			/* struct kprof_part, to show one by one */
	enum kprof_facet group_by;
};

struct kprof_view {
	const char *name;
	const char *options;	/* those that it takes, of the ones that only some views do */
	bool needs_samples;
	/* Optional: refuses a profile that lacks what the view shows. */
	bool (*check)(const struct kprof_profile *profile, GError **error);
	void (*print)(const struct kprof_report *report);
	/* Optional: adds to the keys that every report has. */
	void (*add_json)(const struct kprof_report *report, struct json_object *root);
};

extern const struct kprof_view kprof_flat_view, kprof_images_view, kprof_graph_view,
	kprof_fractal_view, kprof_chains_view, kprof_gprof_view, kprof_latency_view,
	kprof_samples_view, kprof_alloc_view;

/* A weight in the unit of its metric. */
char *kprof_view_weight(const struct kprof_metric *metric, double weight);
/* Adds KEY_ns if the metric is time, and else KEY. */
void kprof_view_add_weight(struct json_object *object, const char *key,
			   const struct kprof_metric *metric, double weight);
void kprof_view_add_name(struct json_object *object, const struct kprof_model *model,
			 uint32_t function);

static inline const struct kprof_histogram *kprof_ranked(const struct kprof_report *report)
{
	return &report->model->histograms[report->metric];
}

/* The report's 100%. */
static inline double kprof_ranked_whole(const struct kprof_report *report)
{
	return kprof_histogram_whole(kprof_ranked(report));
}

#endif
