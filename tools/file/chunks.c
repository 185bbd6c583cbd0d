// SPDX-License-Identifier: GPL-2.0
#include "checkpoint.h"
#include "chunks.h"
#include "format.h"

/* The model's record of a function costs more than the symbol's own row. */
#define SYMBOL_BYTES	256

struct kprof_decoder {
	struct kprof_profile *profile;
	struct kprof_budget *budget;
	bool keep_samples;
	char *checkpoint;
	uint64_t count;		/* the sum over all paths */
};

/* After a fault every read gives 0, so it is enough to check once for each row. */
struct cursor {
	struct kprof_decoder *decoder;
	const uint8_t *next;
	const uint8_t *end;
	bool faulty;
};

static uint64_t fault(struct cursor *cursor)
{
	cursor->faulty = true;
	cursor->next = cursor->end;
	return 0;
}

static bool has_more(const struct cursor *cursor)
{
	return cursor->next < cursor->end;
}

/* Whether there is another row, and @bytes of memory for it. */
static bool has_affordable_row(struct cursor *cursor, size_t bytes)
{
	return has_more(cursor) &&
	       (kprof_budget_spend(cursor->decoder->budget, bytes) || fault(cursor));
}

static uint64_t get_number(struct cursor *cursor)
{
	uint64_t value = 0;

	for (unsigned int shift = 0; shift < 64 && has_more(cursor); shift += 7) {
		uint8_t byte = *cursor->next++;

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	return fault(cursor);
}

static uint64_t get_below(struct cursor *cursor, uint64_t limit)
{
	uint64_t value = get_number(cursor);

	return value < limit ? value : fault(cursor);
}

static uint32_t get_u32(struct cursor *cursor)
{
	return get_below(cursor, UINT32_MAX + 1ULL);
}

static const char *get_bytes(struct cursor *cursor, size_t max_length, size_t *length)
{
	const char *bytes;

	*length = get_below(cursor, max_length + 1);
	if (*length > (size_t)(cursor->end - cursor->next))
		*length = fault(cursor);
	bytes = (const char *)cursor->next;
	cursor->next += *length;
	return bytes;
}

static const char *get_text(struct cursor *cursor, struct kprof_profile *profile)
{
	size_t length;
	const char *bytes = get_bytes(cursor, KPROF_MAX_NAME_BYTES, &length);

	/* A byte may need an escape of four. */
	if (!kprof_budget_spend(cursor->decoder->budget, 4 * length))
		fault(cursor);
	return kprof_profile_text(profile, bytes, length);
}

static struct kprof_cpu_profile *get_cpu(struct cursor *cursor, struct kprof_profile *profile)
{
	return kprof_profile_cpu(profile, get_below(cursor, KPROF_MAX_CPUS));
}

static struct kprof_location get_location(struct cursor *cursor,
					  const struct kprof_profile *profile)
{
	uint32_t symbol = get_below(cursor, profile->symbols->len);

	return (struct kprof_location){ symbol, get_u32(cursor) };
}

static void decode_symbols(struct cursor *cursor, struct kprof_profile *profile)
{
	if (get_number(cursor) != profile->symbols->len)
		fault(cursor);
	while (has_affordable_row(cursor, SYMBOL_BYTES)) {
		struct kprof_symbol symbol;

		symbol.address = kprof_unzigzag(get_number(cursor));
		symbol.size = get_u32(cursor);
		symbol.image = get_text(cursor, profile);
		symbol.name = get_text(cursor, profile);
		g_array_append_val(profile->symbols, symbol);
	}
}

static void decode_paths(struct cursor *cursor, struct kprof_profile *profile)
{
	struct kprof_cpu_profile *cpu = get_cpu(cursor, profile);

	if (get_number(cursor) != cpu->paths->len)
		fault(cursor);
	while (has_affordable_row(cursor, sizeof(struct kprof_path_row) +
					  sizeof(struct kprof_weight_row))) {
		uint32_t id = cpu->paths->len;
		struct kprof_path_row path = { .parent = id - get_below(cursor, id + 1ULL) };

		path.kind = get_below(cursor, __KPROF_PATH_COUNT);
		if (kprof_path_has_task_name(&path)) {
			size_t length;
			const char *name = get_bytes(cursor, sizeof(path.task_name), &length);

			memcpy(path.task_name, name, length);
		}
		if (kprof_path_has_code(&path))
			path.code = get_location(cursor, profile);
		if (path.kind == KPROF_PATH_CALL)
			path.site = get_location(cursor, profile);
		if (path.kind == KPROF_PATH_LATENCY)
			path.code.offset = get_u32(cursor);
		if (path.kind == KPROF_PATH_SAMPLE)
			path.event = get_below(cursor, KPROF_MAX_EVENTS);
		if ((id && (path.parent == id || path.kind == KPROF_PATH_TOP)) || id > 2 * KPROF_MAX_PATHS)
			fault(cursor);
		g_array_append_val(cpu->paths, path);
	}
	g_array_set_size(cpu->weights, cpu->paths->len);
}

static void decode_weights(struct cursor *cursor, struct kprof_profile *profile)
{
	struct kprof_cpu_profile *cpu = get_cpu(cursor, profile);
	uint32_t id = 0;

	while (has_more(cursor)) {
		struct kprof_weight_row *row;
		uint64_t count;

		id += get_below(cursor, cpu->paths->len - id);
		if (cursor->faulty)
			return;
		row = kprof_cpu_weight(cpu, id);
		/* A count that falls, as that of live blocks does, has a difference that wraps. */
		count = get_number(cursor);
		cursor->decoder->count += count;
		row->count += count;
		if (row->count > KPROF_MAX_COUNT || cursor->decoder->count > KPROF_MAX_COUNT)
			fault(cursor);
		row->weight = (int64_t)(row->weight + kprof_unzigzag(get_number(cursor)));
	}
}

static void decode_samples(struct cursor *cursor, struct kprof_profile *profile)
{
	struct kprof_cpu_profile *cpu = get_cpu(cursor, profile);
	struct kprof_sample_row sample = {};

	while (has_affordable_row(cursor, sizeof(sample))) {
		sample.time_ns += kprof_unzigzag(get_number(cursor));
		sample.path = get_below(cursor, cpu->paths->len);
		sample.tid ^= get_u32(cursor);
		if (cursor->faulty || kprof_cpu_path(cpu, sample.path)->kind != KPROF_PATH_SAMPLE)
			fault(cursor);
		g_array_append_val(cpu->samples, sample);
	}
}

static void decode_timeline(struct cursor *cursor, struct kprof_profile *profile)
{
	struct kprof_cpu_profile *cpu = get_cpu(cursor, profile);

	while (has_affordable_row(cursor, sizeof(struct kprof_timeline_row))) {
		struct kprof_timeline_row row = { .sequence = get_u32(cursor) };
		size_t size;
		const char *records = get_bytes(cursor, sizeof(row.records), &size);

		row.size = size;
		memcpy(row.records, records, size);
		g_array_append_val(cpu->timeline, row);
	}
}

bool kprof_decoder_add(struct kprof_decoder *decoder, uint32_t type, const uint8_t *bytes,
		       size_t size)
{
	struct cursor cursor = { decoder, bytes, bytes + size, false };
	struct kprof_profile *profile = decoder->profile;

	if (get_number(&cursor) != type)
		return false;
	switch (type) {
	case KPROF_CHUNK_SYMBOLS:
		decode_symbols(&cursor, profile);
		break;
	case KPROF_CHUNK_PATHS:
		decode_paths(&cursor, profile);
		break;
	case KPROF_CHUNK_WEIGHTS:
		decode_weights(&cursor, profile);
		break;
	case KPROF_CHUNK_SAMPLES:
		if (decoder->keep_samples)
			decode_samples(&cursor, profile);
		break;
	case KPROF_CHUNK_TIMELINE:
		if (decoder->keep_samples)
			decode_timeline(&cursor, profile);
		break;
	case KPROF_CHUNK_CHECKPOINT:
		g_free(decoder->checkpoint);
		decoder->checkpoint = g_strndup((const char *)cursor.next, cursor.end - cursor.next);
		break;
	default:
		return false;
	}
	return !cursor.faulty;
}

bool kprof_decoder_finish(struct kprof_decoder *decoder)
{
	return kprof_budget_spend(decoder->budget, kprof_checkpoint_cost(decoder->checkpoint)) &&
	       kprof_checkpoint_decode(decoder->profile, decoder->checkpoint);
}

struct kprof_decoder *kprof_decoder_new(struct kprof_profile *profile, struct kprof_budget *budget,
					bool keep_samples)
{
	struct kprof_decoder *decoder = g_new0(struct kprof_decoder, 1);

	decoder->profile = profile;
	decoder->budget = budget;
	decoder->keep_samples = keep_samples;
	return decoder;
}

void kprof_decoder_free(struct kprof_decoder *decoder)
{
	g_free(decoder->checkpoint);
	g_free(decoder);
}
