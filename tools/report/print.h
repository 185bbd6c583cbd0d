/* SPDX-License-Identifier: GPL-2.0 */
/* A whole report: the header that all have, and one view of the model, as text or JSON. */
#ifndef KPROF_PRINT_H
#define KPROF_PRINT_H

#include "view.h"

void kprof_view_print_header(const struct kprof_report *report);
struct json_object *kprof_view_header_json(const struct kprof_report *report);
void kprof_view_print(const struct kprof_view *view, const struct kprof_report *report);
void kprof_view_print_json(const struct kprof_view *view, const struct kprof_report *report);

#endif
