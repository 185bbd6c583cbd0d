// SPDX-License-Identifier: GPL-2.0
#include <zstd.h>

#include "checkpoint.h"
#include "format.h"
#include "output.h"
#include "writer.h"

/* A chunk ends with the row that takes it past this. */
#define CHUNK_BYTES	(1 << 20)
/* The numbers of one row, at their longest. */
#define ROW_BYTES	128

struct kprof_writer {
	struct kprof_output *output;
	ZSTD_CCtx *compressor;
	GString *chunk;			/* being filled */
	GString *pending;		/* whole chunks, written with the checkpoint */
	struct kprof_profile *written;	/* only its weights are kept */
	uint32_t symbols_written;
	bool capturing;
};

static inline char *encode(char *next, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*next++ = (char)(value | 0x80);
	*next = (char)value;
	return next + 1;
}

/* There is always room: see ROW_BYTES. */
static inline void put_number(GString *chunk, uint64_t value)
{
	chunk->len = encode(chunk->str + chunk->len, value) - chunk->str;
}

/* A row of weights or samples. In one go, as each byte stored might be the chunk's own length. */
static inline void put_three(GString *chunk, uint64_t first, uint64_t second, uint64_t third)
{
	char *start = chunk->str;

	chunk->len = encode(encode(encode(start + chunk->len, first), second), third) - start;
}

static void put_bytes(GString *chunk, const void *bytes, size_t length)
{
	put_number(chunk, length);
	g_string_append_len(chunk, bytes, (gssize)length);
	/* They may have any length, so make room again for the numbers that follow. */
	length = chunk->len;
	g_string_truncate(g_string_set_size(chunk, length + ROW_BYTES), length);
}

static void put_text(GString *chunk, const char *text, size_t max_length)
{
	put_bytes(chunk, text, strnlen(text, max_length));
}

static GString *begin_chunk(struct kprof_writer *writer, enum kprof_chunk_type type)
{
	g_string_truncate(writer->chunk, 0);
	put_number(writer->chunk, type);
	return writer->chunk;
}

/* Real timestamps hardly compress. While a capture runs, the effort is part of its overhead. */
static bool is_worth_compressing(const struct kprof_writer *writer, enum kprof_chunk_type type)
{
	if (type == KPROF_CHUNK_SAMPLES || type == KPROF_CHUNK_TIMELINE)
		return false;
	return !writer->capturing || type == KPROF_CHUNK_SYMBOLS;
}

static void end_chunk(struct kprof_writer *writer)
{
	size_t start = writer->pending->len, room = ZSTD_compressBound(writer->chunk->len), size;
	uint32_t type = (uint8_t)writer->chunk->str[0];
	struct kprof_chunk_header header;

	ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel,
			       is_worth_compressing(writer, type) ? 1 : ZSTD_minCLevel());
	g_string_set_size(writer->pending, start + sizeof(header) + room);
	size = ZSTD_compress2(writer->compressor, writer->pending->str + start + sizeof(header),
			      room, writer->chunk->str, writer->chunk->len);
	/* With room for the worst case, only a lack of memory can fail it. */
	g_assert(!ZSTD_isError(size));
	header.type = GUINT32_TO_LE(type);
	header.size = GUINT32_TO_LE(size);
	memcpy(writer->pending->str + start, &header, sizeof(header));
	g_string_truncate(writer->pending, start + sizeof(header) + size);
}

static void write_symbols(struct kprof_writer *writer, const struct kprof_profile *profile)
{
	uint32_t id = writer->symbols_written;

	while (id < profile->symbols->len) {
		GString *chunk = begin_chunk(writer, KPROF_CHUNK_SYMBOLS);

		put_number(chunk, id);
		for (; id < profile->symbols->len && chunk->len < CHUNK_BYTES; id++) {
			const struct kprof_symbol *symbol = kprof_profile_symbol(profile, id);

			put_number(chunk, kprof_zigzag(symbol->address));
			put_number(chunk, symbol->size);
			put_text(chunk, symbol->image, CHUNK_BYTES);
			put_text(chunk, symbol->name, CHUNK_BYTES);
		}
		end_chunk(writer);
	}
	writer->symbols_written = id;
}

static void put_location(GString *chunk, struct kprof_location location)
{
	put_number(chunk, location.symbol);
	put_number(chunk, location.offset);
}

static void write_paths(struct kprof_writer *writer, const struct kprof_cpu_profile *cpu,
			uint32_t id)
{
	while (id < cpu->paths->len) {
		GString *chunk = begin_chunk(writer, KPROF_CHUNK_PATHS);

		put_number(chunk, cpu->counts.cpu);
		put_number(chunk, id);
		for (; id < cpu->paths->len && chunk->len < CHUNK_BYTES; id++) {
			const struct kprof_path_row *path = kprof_cpu_path(cpu, id);

			put_number(chunk, id - path->parent);
			put_number(chunk, path->kind);
			if (kprof_path_has_task_name(path))
				put_text(chunk, path->task_name, sizeof(path->task_name));
			if (kprof_path_has_code(path))
				put_location(chunk, path->code);
			if (path->kind == KPROF_PATH_CALL)
				put_location(chunk, path->site);
			if (path->kind == KPROF_PATH_LATENCY)
				put_number(chunk, path->code.offset);
			if (path->kind == KPROF_PATH_SAMPLE)
				put_number(chunk, path->event);
		}
		end_chunk(writer);
	}
}

static size_t next_change(const struct kprof_weight_row *old, const struct kprof_weight_row *new,
			  size_t id, size_t count)
{
	while (id < count && old[id].weight == new[id].weight && old[id].count == new[id].count)
		id++;
	return id;
}

static void write_weights(struct kprof_writer *writer, const struct kprof_cpu_profile *cpu,
			  struct kprof_cpu_profile *written)
{
	uint32_t count = cpu->paths->len;
	struct kprof_weight_row *old = (void *)g_array_set_size(written->weights, count)->data;
	const struct kprof_weight_row *new = (const void *)cpu->weights->data;

	for (uint32_t id = 0; id < count;) {
		GString *chunk = begin_chunk(writer, KPROF_CHUNK_WEIGHTS);
		uint32_t previous = 0;

		put_number(chunk, cpu->counts.cpu);
		while (chunk->len < CHUNK_BYTES && (id = next_change(old, new, id, count)) < count) {
			put_three(chunk, id - previous, new[id].count - old[id].count,
				  kprof_zigzag((uint64_t)new[id].weight - old[id].weight));
			old[id] = new[id];
			previous = id++;
		}
		if (previous)
			end_chunk(writer);
	}
}

static void write_samples(struct kprof_writer *writer, const struct kprof_cpu_profile *cpu)
{
	const struct kprof_sample_row *samples = (const void *)cpu->samples->data;

	for (uint32_t i = 0, count = cpu->samples->len; i < count;) {
		GString *chunk = begin_chunk(writer, KPROF_CHUNK_SAMPLES);
		struct kprof_sample_row previous = {};

		put_number(chunk, cpu->counts.cpu);
		for (; i < count && chunk->len < CHUNK_BYTES; i++) {
			struct kprof_sample_row sample = samples[i];

			put_three(chunk, kprof_zigzag(sample.time_ns - previous.time_ns), sample.path,
				  sample.tid ^ previous.tid);
			previous = sample;
		}
		end_chunk(writer);
	}
}

static void write_timeline(struct kprof_writer *writer, const struct kprof_cpu_profile *cpu)
{
	const struct kprof_timeline_row *rows = (const void *)cpu->timeline->data;

	for (uint32_t i = 0; i < cpu->timeline->len;) {
		GString *chunk = begin_chunk(writer, KPROF_CHUNK_TIMELINE);

		put_number(chunk, cpu->counts.cpu);
		for (; i < cpu->timeline->len && chunk->len < CHUNK_BYTES; i++) {
			put_number(chunk, rows[i].sequence);
			put_bytes(chunk, rows[i].records, rows[i].size);
		}
		end_chunk(writer);
	}
}

bool kprof_writer_checkpoint(struct kprof_writer *writer, const struct kprof_profile *profile,
			     bool last, GError **error)
{
	g_autofree char *checkpoint = kprof_checkpoint_encode(profile, last);
	bool done;

	writer->capturing = !last;
	write_symbols(writer, profile);
	kprof_for_each_cpu(cpu, profile) {
		struct kprof_cpu_profile *written = kprof_profile_cpu(writer->written,
								      cpu->counts.cpu);

		write_paths(writer, cpu, written->weights->len);
		write_weights(writer, cpu, written);
		write_samples(writer, cpu);
		write_timeline(writer, cpu);
	}
	g_string_append(begin_chunk(writer, KPROF_CHUNK_CHECKPOINT), checkpoint);
	end_chunk(writer);

	done = kprof_output_append(writer->output, writer->pending->str, writer->pending->len,
				   error) &&
	       kprof_output_publish(writer->output, last, error);
	g_string_truncate(writer->pending, 0);
	return done;
}

struct kprof_writer *kprof_writer_open(const char *path, GError **error)
{
	struct kprof_file_header header = { .version = GUINT32_TO_LE(KPROF_FILE_VERSION) };
	struct kprof_output *output = kprof_output_open(path, error);
	struct kprof_writer *writer;

	if (!output)
		return NULL;
	memcpy(header.magic, KPROF_FILE_MAGIC, sizeof(header.magic));
	writer = g_new(struct kprof_writer, 1);
	*writer = (struct kprof_writer){
		.output = output,
		.compressor = ZSTD_createCCtx(),
		.chunk = g_string_sized_new(CHUNK_BYTES + ROW_BYTES),
		.pending = g_string_new_len((const char *)&header, sizeof(header)),
		.written = kprof_profile_new(),
		.symbols_written = 1,
	};
	ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_checksumFlag, 1);
	return writer;
}

void kprof_writer_free(struct kprof_writer *writer)
{
	kprof_output_free(writer->output);
	ZSTD_freeCCtx(writer->compressor);
	g_string_free(writer->chunk, TRUE);
	g_string_free(writer->pending, TRUE);
	kprof_profile_free(writer->written);
	g_free(writer);
}
