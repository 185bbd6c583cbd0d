/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_READER_H
#define KPROF_READER_H

#include "model/profile.h"
#include "util/error.h"

/*
 * Reads up to the last whole checkpoint. If bytes are missing or damaged after
 * that, this returns the profile so far and also sets @error.
 */
struct kprof_profile *kprof_profile_read(const char *path, bool keep_samples, GError **error);

#endif
