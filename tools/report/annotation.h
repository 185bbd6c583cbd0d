/* SPDX-License-Identifier: GPL-2.0 */
/* Prints the listing of each function that the report has a row for. */
#ifndef KPROF_ANNOTATION_H
#define KPROF_ANNOTATION_H

#include "view.h"

/* It is not one of --view's, since it needs a function's name. */
extern const struct kprof_view kprof_annotation_view;

#endif
