/* SPDX-License-Identifier: GPL-2.0 */
/* One string for a function, where there is no room for a column of images. */
#ifndef KPROF_LABELS_H
#define KPROF_LABELS_H

#include "model.h"

/* "name", or "name [module]". The caller frees it. */
char *kprof_function_label(const struct kprof_function *function);
/*
 * By function. Other tools join equal names, so each namesake also gets the
 * part of its address that is the same in every boot: "show@9d0".
 */
GPtrArray *kprof_labels_new(const struct kprof_model *model);
/* The name of the task that a root stands for. The caller frees it. */
char *kprof_task_label(const struct kprof_path_row *root);

#endif
