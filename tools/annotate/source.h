/* SPDX-License-Identifier: GPL-2.0 */
/* The text of source lines. */
#ifndef KPROF_SOURCE_H
#define KPROF_SOURCE_H

#include "debug/lines.h"

struct kprof_sources;

/* @tree, which may be NULL, is tried before the place where the code was built. */
struct kprof_sources *kprof_sources_new(const char *tree);
void kprof_sources_free(struct kprof_sources *sources);
KPROF_DEFINE_AUTO(kprof_sources);

/* Printable and without its indentation, or NULL. The caller frees it. */
char *kprof_source_text(struct kprof_sources *sources, const struct kprof_position *position);

#endif
