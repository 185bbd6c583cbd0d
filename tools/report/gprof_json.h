/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of gprof's call graph as JSON. */
#ifndef KPROF_GPROF_JSON_H
#define KPROF_GPROF_JSON_H

#include "view.h"

void kprof_gprof_add_json(const struct kprof_report *report, struct json_object *root);

#endif
