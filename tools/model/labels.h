/* SPDX-License-Identifier: GPL-2.0 */
/* Names for where there is no column of images. The caller frees each result. */
#ifndef KPROF_LABELS_H
#define KPROF_LABELS_H

#include "model.h"

/* Never empty, and with no space at either end: parsers would drop those. */
char *kprof_label(const char *name);
/* "name", or "name [module]". */
char *kprof_function_label(const struct kprof_function *function);
/*
 * By function. Other tools join equal names, so each namesake also gets the
 * part of its address that is the same in every boot: "show@9d0".
 */
GPtrArray *kprof_labels_new(const struct kprof_model *model);
/* The name of the task that a root stands for. */
char *kprof_task_label(const struct kprof_path_row *root);

#endif
