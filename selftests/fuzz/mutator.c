// SPDX-License-Identifier: GPL-2.0
/*
 * Mutates a profile file from within. Nearly any change to a compressed chunk
 * fails its checksum, so this unpacks the chunks, changes one and packs them again.
 */
#include <zstd.h>

#include "file/format.h"
#include "fuzz.h"

#define MAX_CONTENT_BYTES	(64 << 10)
#define GROWTH_BYTES		64

static uint32_t below(GRand *random, size_t limit)
{
	return g_rand_int_range(random, 0, (int)limit);
}

static void free_content(void *content)
{
	g_string_free(content, TRUE);
}

/* The contents of the chunks up to the first damaged one. */
static GPtrArray *unpack(const uint8_t *bytes, size_t size)
{
	GPtrArray *chunks = g_ptr_array_new_with_free_func(free_content);
	struct kprof_chunk_header header;
	static char content[MAX_CONTENT_BYTES];
	static ZSTD_DCtx *decompressor;

	if (!decompressor)
		decompressor = ZSTD_createDCtx();
	for (size_t at = sizeof(struct kprof_file_header); at + sizeof(header) < size;) {
		size_t frame_size, length;

		memcpy(&header, bytes + at, sizeof(header));
		at += sizeof(header);
		frame_size = MIN(GUINT32_FROM_LE(header.size), size - at);
		length = ZSTD_decompressDCtx(decompressor, content, sizeof(content), bytes + at,
					     frame_size);
		if (ZSTD_isError(length) || !length)
			break;
		g_ptr_array_add(chunks, g_string_new_len(content, (gssize)length));
		at += frame_size;
	}
	return chunks;
}

/* Returns the size, or 0 if the file does not fit. */
static size_t pack(const GPtrArray *chunks, uint8_t *bytes, size_t max_size)
{
	struct kprof_file_header file = { .version = GUINT32_TO_LE(KPROF_FILE_VERSION) };
	size_t at = sizeof(file);
	static ZSTD_CCtx *compressor;

	if (!compressor)
		compressor = ZSTD_createCCtx();
	memcpy(file.magic, KPROF_FILE_MAGIC, sizeof(file.magic));
	memcpy(bytes, &file, sizeof(file));
	for (unsigned int i = 0; i < chunks->len; i++) {
		const GString *content = chunks->pdata[i];
		struct kprof_chunk_header header = { GUINT32_TO_LE((uint8_t)content->str[0]), 0 };
		size_t frame = at + sizeof(header), size;

		size = ZSTD_compressCCtx(compressor, bytes + frame, max_size - MIN(frame, max_size),
					 content->str, content->len, 1);
		if (ZSTD_isError(size))
			return 0;
		header.size = GUINT32_TO_LE(size);
		memcpy(bytes + at, &header, sizeof(header));
		at = frame + size;
	}
	return at;
}

static void change_bytes(GString *content, [[maybe_unused]] GRand *random)
{
	size_t length = content->len;

	g_string_set_size(content, length + GROWTH_BYTES);
	g_string_truncate(content, LLVMFuzzerMutate((uint8_t *)content->str, length, content->len));
}

/* Next to a power of two, or next to its negative. */
static uint64_t edge_value(GRand *random)
{
	static const unsigned int widths[] = { 0, 1, 2, 3, 4, 8, 13, 16, 31, 32, 53, 62, 63 };
	uint64_t value = (1ULL << widths[below(random, G_N_ELEMENTS(widths))]) + below(random, 3) - 1;

	return below(random, 4) ? value : -value;
}

/* Replaces a whole number, LEB128 or decimal, so that what follows it still decodes. */
static void change_number(GString *content, GRand *random)
{
	g_autoptr(GString) number = g_string_new(NULL);
	size_t start = below(random, content->len), length = 0;
	uint64_t value = edge_value(random);

	if (content->str[0] == KPROF_CHUNK_CHECKPOINT) {
		start += strcspn(content->str + start, "0123456789");
		length = strspn(content->str + start, "0123456789");
		g_string_printf(number, "%" G_GINT64_FORMAT, (int64_t)value);
	} else {
		for (bool more = true; more && start + length < content->len; length++)
			more = content->str[start + length] & 0x80;
		for (; value >= 0x80; value >>= 7)
			g_string_append_c(number, (char)(value | 0x80));
		g_string_append_c(number, (char)value);
	}
	g_string_erase(content, (gssize)start, (gssize)length);
	g_string_insert_len(content, (gssize)start, number->str, (gssize)number->len);
}

static void change_chunks(GPtrArray *chunks, GRand *random)
{
	unsigned int index = below(random, chunks->len), choice = below(random, 16);
	GString *content = chunks->pdata[index];

	if (choice == 0)
		g_ptr_array_remove_index(chunks, index);
	else if (choice == 1)
		g_ptr_array_insert(chunks, (int)below(random, chunks->len),
				   g_string_new_len(content->str, (gssize)content->len));
	else if (choice == 2)
		g_string_truncate(content, 1 + below(random, content->len));
	else
		(choice % 2 ? change_number : change_bytes)(content, random);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned int seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GPtrArray) chunks = unpack(bytes, size);

	/* The framing has to be tried too. */
	if (!chunks->len || !below(random, 32))
		return LLVMFuzzerMutate(bytes, size, max_size);
	change_chunks(chunks, random);
	return pack(chunks, bytes, max_size);
}
