/* SPDX-License-Identifier: GPL-2.0 */
/* --format: columns chosen by letter, as in OProfile. */
#ifndef KPROF_COLUMNS_H
#define KPROF_COLUMNS_H

#include "view.h"

/* Its errors refer to the table of letters, which the caller prints first. */
bool kprof_columns_check(const char *letters, bool of_images, GError **error);
extern const char kprof_columns_help[];

/* @rows are struct kprof_row. */
void kprof_columns_print(const struct kprof_report *report, const GArray *rows, bool of_images);
void kprof_columns_add_json(const struct kprof_report *report, const GArray *rows, bool of_images,
			    struct json_object *root);

#endif
