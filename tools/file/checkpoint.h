/* SPDX-License-Identifier: GPL-2.0 */
/* A checkpoint's JSON: all of a profile that is not one of its large tables. */
#ifndef KPROF_CHECKPOINT_H
#define KPROF_CHECKPOINT_H

#include "model/profile.h"

char *kprof_checkpoint_encode(const struct kprof_profile *profile, bool last);
/* The most memory that decoding @text can take. */
uint64_t kprof_checkpoint_cost(const char *text);
bool kprof_checkpoint_decode(struct kprof_profile *profile, const char *text);

#endif
