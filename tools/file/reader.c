// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zstd.h>

#include "chunks.h"
#include "format.h"
#include "reader.h"
#include "util/progress.h"

struct reader {
	const char *path;
	FILE *file;
	ZSTD_DCtx *decompressor;
	GByteArray *frame;
	GByteArray *content;
	bool keep_samples;
	struct kprof_budget budget;
	uint64_t size;			/* 0 for a pipe */
	uint64_t offset;
	uint64_t checkpoint_end;	/* 0 until there has been one */
};

static bool read_exactly(struct reader *reader, void *bytes, size_t size, GError **error)
{
	size_t got = fread(bytes, 1, size, reader->file);

	reader->offset += got;
	if (ferror(reader->file))
		return kprof_fail(error, "cannot read %s: %s", reader->path, g_strerror(errno));
	return got == size || kprof_fail(error, "%s is cut short: it ends at byte %" G_GUINT64_FORMAT,
					 reader->path, reader->offset);
}

static bool read_header(struct reader *reader, GError **error)
{
	struct kprof_file_header header = {};
	g_autoptr(GError) cut = NULL;

	read_exactly(reader, &header, sizeof(header), &cut);
	if (!ferror(reader->file)) {
		if (!reader->offset)
			return kprof_fail(error, "%s is empty, not a kprof profile", reader->path);
		if (!memcmp(header.magic, "PERFILE2", sizeof(header.magic)))
			return kprof_fail(error, "%s is not a kprof profile: perf wrote it",
					  reader->path);
		if (memcmp(header.magic, KPROF_FILE_MAGIC,
			   MIN(sizeof(header.magic), reader->offset)) != 0)
			return kprof_fail(error, "%s is not a kprof profile", reader->path);
	}
	if (cut) {
		g_propagate_error(error, g_steal_pointer(&cut));
		return false;
	}
	if (GUINT32_FROM_LE(header.version) != KPROF_FILE_VERSION)
		return kprof_fail(error,
				  "%s has format version %u, and this kprofctl reads version %u; upgrade it",
				  reader->path, GUINT32_FROM_LE(header.version), KPROF_FILE_VERSION);
	return true;
}

static bool decompress(struct reader *reader)
{
	unsigned long long size = ZSTD_getFrameContentSize(reader->frame->data, reader->frame->len);

	if (!size || size > KPROF_MAX_CHUNK_BYTES ||
	    !kprof_budget_unpack(&reader->budget, reader->frame->len, size))
		return false;
	g_byte_array_set_size(reader->content, size);
	return ZSTD_decompressDCtx(reader->decompressor, reader->content->data, size,
				   reader->frame->data, reader->frame->len) == size;
}

static bool read_chunk(struct reader *reader, struct kprof_decoder *decoder, GError **error)
{
	uint64_t start = reader->offset;
	struct kprof_chunk_header header;
	uint32_t type, size;

	if (!read_exactly(reader, &header, sizeof(header), error))
		return false;
	type = GUINT32_FROM_LE(header.type);
	size = GUINT32_FROM_LE(header.size);
	if (size && size <= KPROF_MAX_CHUNK_BYTES) {
		g_byte_array_set_size(reader->frame, size);
		if (!read_exactly(reader, reader->frame->data, size, error))
			return false;
		if (decompress(reader) &&
		    kprof_decoder_add(decoder, type, reader->content->data, reader->content->len)) {
			if (type == KPROF_CHUNK_CHECKPOINT)
				reader->checkpoint_end = reader->offset;
			return true;
		}
	}
	return kprof_budget_check(&reader->budget, reader->path, error) &&
	       kprof_fail(error, "%s is damaged: the chunk at byte %" G_GUINT64_FORMAT " is not valid",
			  reader->path, start);
}

static bool at_end(struct reader *reader)
{
	return ungetc(getc(reader->file), reader->file) == EOF && !ferror(reader->file);
}

/* Reads to the end of the file, or to @limit. Either must be the end of a checkpoint. */
static bool read_chunks(struct reader *reader, struct kprof_decoder *decoder, uint64_t limit,
			GError **error)
{
	reader->offset = 0;
	reader->checkpoint_end = 0;
	if (!kprof_budget_init(&reader->budget, error) || !read_header(reader, error))
		return false;
	while (reader->offset != reader->checkpoint_end ||
	       (reader->offset < limit && !at_end(reader))) {
		if (reader->size)
			kprof_progress_set("reading, %d%%", (int)(100 * reader->offset / reader->size));
		if (!read_chunk(reader, decoder, error))
			return false;
	}
	if (kprof_decoder_finish(decoder))
		return true;
	reader->checkpoint_end = 0;
	return kprof_budget_check(&reader->budget, reader->path, error) &&
	       kprof_fail(error, "%s is damaged: its last checkpoint is not valid", reader->path);
}

static struct kprof_profile *read_profile(struct reader *reader, uint64_t limit, GError **error)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();
	struct kprof_decoder *decoder kprof_auto(kprof_decoder) =
		kprof_decoder_new(profile, &reader->budget, reader->keep_samples);
	bool valid = read_chunks(reader, decoder, limit, error);

	kprof_progress_set("working");
	if (!valid)
		return NULL;
	profile->spare_bytes = kprof_budget_left(&reader->budget);
	return g_steal_pointer(&profile);
}

struct kprof_profile *kprof_profile_read(const char *path, bool keep_samples, GError **error)
{
	struct reader reader = { .path = path, .keep_samples = keep_samples };
	struct kprof_profile *profile;
	struct stat status;

	reader.file = strcmp(path, "-") ? fopen(path, "rbe") : stdin;
	if (!reader.file) {
		(void)kprof_fail(error, "cannot read %s: %s", path, g_strerror(errno));
		return NULL;
	}
	if (!fstat(fileno(reader.file), &status))
		reader.size = status.st_size;
	reader.decompressor = ZSTD_createDCtx();
	reader.frame = g_byte_array_new();
	reader.content = g_byte_array_new();

	profile = read_profile(&reader, UINT64_MAX, error);
	if (!profile && reader.checkpoint_end && !fseek(reader.file, 0, SEEK_SET))
		profile = read_profile(&reader, reader.checkpoint_end, NULL);

	g_byte_array_unref(reader.content);
	g_byte_array_unref(reader.frame);
	ZSTD_freeDCtx(reader.decompressor);
	fclose(reader.file);
	return profile;
}
