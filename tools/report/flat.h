/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_FLAT_H
#define KPROF_FLAT_H

#include "view.h"

/* Adds "functions", which the JSON of every view has. */
void kprof_flat_add_functions(const struct kprof_report *report, struct json_object *root);

#endif
