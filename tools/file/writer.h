/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a profile as it grows: each checkpoint adds what has changed since the last. */
#ifndef KPROF_WRITER_H
#define KPROF_WRITER_H

#include "model/profile.h"
#include "util/error.h"

struct kprof_writer;

struct kprof_writer *kprof_writer_open(const char *path, GError **error);
/* Writes all the samples that @profile holds, so they must be new ones each time. */
bool kprof_writer_checkpoint(struct kprof_writer *writer, const struct kprof_profile *profile,
			     bool last, GError **error);
void kprof_writer_free(struct kprof_writer *writer);
KPROF_DEFINE_AUTO(kprof_writer);

#endif
