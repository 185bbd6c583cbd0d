/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions or images a report lists, and in what order. */
#ifndef KPROF_ROWS_H
#define KPROF_ROWS_H

#include "view.h"

struct kprof_row {
	const char *name;
	const char *image;
	uint32_t function;	/* unless it is an image's row */
	uint64_t address;
	struct kprof_bin bins[KPROF_MAX_METRICS];
};

/* Whether the report's patterns let the function have a row. */
bool kprof_rows_admit(const struct kprof_report *report, uint32_t function);

/* Both give struct kprof_row, after the threshold and the limit. An image has no totals. */
GArray *kprof_function_rows(const struct kprof_report *report);
GArray *kprof_image_rows(const struct kprof_report *report);

#define kprof_for_each_row(row, rows)						\
	for (const struct kprof_row *(row) = (const void *)(rows)->data;	\
	     (row) && (row) < (const struct kprof_row *)(rows)->data + (rows)->len; (row)++)

#endif
