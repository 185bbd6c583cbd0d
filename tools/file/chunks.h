/* SPDX-License-Identifier: GPL-2.0 */
/* Decodes the content of one chunk. Nothing in it is trusted. */
#ifndef KPROF_CHUNKS_H
#define KPROF_CHUNKS_H

#include "model/profile.h"

/* Returns false if the chunk is malformed or refers to something that the profile lacks. */
bool kprof_chunk_decode(struct kprof_profile *profile, uint32_t type, const uint8_t *bytes,
			size_t size, bool keep_samples);

#endif
