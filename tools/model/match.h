/* SPDX-License-Identifier: GPL-2.0 */
/* Names as people type them: NAME or IMAGE:NAME, either of which may be a glob. */
#ifndef KPROF_MATCH_H
#define KPROF_MATCH_H

#include "model.h"

/* Without the suffix of a compiler's clone, such as .isra.0. The caller frees it. */
char *kprof_base_name(const char *name);

/* Lists of patterns end with NULL, and match if any one does. */
bool kprof_match_text(char *const *patterns, const char *text);
bool kprof_match_image(char *const *patterns, const char *image);
bool kprof_match_function(char *const *patterns, const struct kprof_function *function);
/* Fails, naming the nearest functions, if some pattern matches none that was seen. */
bool kprof_match_check(char *const *patterns, const struct kprof_model *model, GError **error);

#endif
