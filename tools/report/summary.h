/* SPDX-License-Identifier: GPL-2.0 */
/* What every report says about the profile as a whole. */
#ifndef KPROF_SUMMARY_H
#define KPROF_SUMMARY_H

#include "view.h"

struct json_object *kprof_summary_json(const struct kprof_model *model);
/* The kernel, user mode, idle and so on, as shares of everything. */
void kprof_summary_print_domains(const struct kprof_report *report);

#endif
