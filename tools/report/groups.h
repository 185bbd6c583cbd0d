/* SPDX-License-Identifier: GPL-2.0 */
/* --group-by: the view once for each part of the profile, heaviest first. */
#ifndef KPROF_GROUPS_H
#define KPROF_GROUPS_H

#include "view.h"

void kprof_groups_print(const struct kprof_view *view, const struct kprof_report *report);
/* @report must last until @root has been printed. */
void kprof_groups_add_json(const struct kprof_view *view, const struct kprof_report *report,
			   struct json_object *root);

#endif
