/* SPDX-License-Identifier: GPL-2.0 */
/* The profile file. Documentation/file-format.rst describes it. */
#ifndef KPROF_FORMAT_H
#define KPROF_FORMAT_H

#include <stdint.h>

#define KPROF_FILE_MAGIC	"KPROF\r\n\032"
#define KPROF_FILE_VERSION	1

/* Of a chunk, before and after compression. */
#define KPROF_MAX_CHUNK_BYTES	(32 << 20)
/* Twice the longest name that the module can deliver, with every byte escaped. */
#define KPROF_MAX_NAME_BYTES	4096
/* Of all paths together, so that no sum of counts wraps. */
#define KPROF_MAX_COUNT		(1ULL << 62)

/* Little-endian, like the chunk header. */
struct kprof_file_header {
	char magic[8];
	uint32_t version;
};

/* Followed by one zstd frame, whose content repeats the type under the frame's checksum. */
struct kprof_chunk_header {
	uint32_t type;
	uint32_t size;
};

enum kprof_chunk_type {
	KPROF_CHUNK_SYMBOLS = 1,
	KPROF_CHUNK_PATHS,
	KPROF_CHUNK_WEIGHTS,
	KPROF_CHUNK_SAMPLES,
	KPROF_CHUNK_CHECKPOINT,	/* makes the chunks before it part of the profile */
	KPROF_CHUNK_TIMELINE,
};

/* Signed numbers are stored with the sign in the lowest bit, so that small ones stay short. */
static inline uint64_t kprof_zigzag(uint64_t value)
{
	return value << 1 ^ -(value >> 63);
}

static inline uint64_t kprof_unzigzag(uint64_t value)
{
	return value >> 1 ^ -(value & 1);
}

#endif
