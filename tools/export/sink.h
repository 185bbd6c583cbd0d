/* SPDX-License-Identifier: GPL-2.0 */
/* Where an export goes, piece by piece: a private file that appears once it is whole, or "-". */
#ifndef KPROF_SINK_H
#define KPROF_SINK_H

#include "util/cleanup.h"
#include "util/error.h"

struct kprof_sink;

/* A name that ends in .gz implies @gzip. */
struct kprof_sink *kprof_sink_open(const char *path, bool gzip, GError **error);
/* The text to append the next piece to. What it held before may have been written out. */
GString *kprof_sink_next(struct kprof_sink *sink);
/* Also reports the first error in writing. */
bool kprof_sink_finish(struct kprof_sink *sink, GError **error);
/* Removes the file unless it was finished. */
void kprof_sink_free(struct kprof_sink *sink);
KPROF_DEFINE_AUTO(kprof_sink);

#endif
