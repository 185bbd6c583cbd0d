/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_FLAT_H
#define KPROF_FLAT_H

#include "view.h"

/* Adds "functions", which the JSON of every view has, and then the view's own keys. */
void kprof_flat_add_view(const struct kprof_view *view, const struct kprof_report *report,
			 struct json_object *root);

#endif
