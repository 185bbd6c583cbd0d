/* SPDX-License-Identifier: GPL-2.0 */
/* Decodes the contents of a file's chunks. Nothing in them is trusted. */
#ifndef KPROF_CHUNKS_H
#define KPROF_CHUNKS_H

#include "budget.h"
#include "model/profile.h"

struct kprof_decoder;

struct kprof_decoder *kprof_decoder_new(struct kprof_profile *profile, struct kprof_budget *budget,
					bool keep_samples);
/* Fails if the chunk is malformed, refers to something that the profile lacks, or is over budget. */
bool kprof_decoder_add(struct kprof_decoder *decoder, uint32_t type, const uint8_t *bytes,
		       size_t size);
/* Decodes the last checkpoint, which replaces all those before it. */
bool kprof_decoder_finish(struct kprof_decoder *decoder);
void kprof_decoder_free(struct kprof_decoder *decoder);
KPROF_DEFINE_AUTO(kprof_decoder);

#endif
