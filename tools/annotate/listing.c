// SPDX-License-Identifier: GPL-2.0
#include "debug/build_id.h"
#include "debug/lines.h"
#include "disassemble.h"
#include "listing.h"
#include "util/phrases.h"

/* A function is a main piece and perhaps a cold one, each with a symbol of its own. */
struct piece {
	struct kprof_annotator *annotator;
	struct kprof_listing *listing;
	GHashTable *line_of_label;
	uint32_t id;
	const struct kprof_symbol *symbol;
	const struct kprof_image *image;
};

static bool runs_here(const struct piece *piece)
{
	g_autofree char *loaded = kprof_build_id_of_loaded(piece->symbol->image);
	GHashTable *build_ids = piece->annotator->model->profile->build_ids;

	return *loaded && !g_strcmp0(loaded, g_hash_table_lookup(build_ids, piece->symbol->image));
}

static GArray *instructions_of(const struct piece *piece)
{
	struct kprof_code code = { .binary = piece->image->code };
	struct kprof_annotator *annotator = piece->annotator;
	g_autofree uint8_t *copy = NULL;

	if (code.binary) {
		if (kprof_binary_locate(code.binary, piece->symbol, &code.address, &code.size))
			code.bytes = kprof_binary_code(code.binary, code.address, code.size);
	} else if (runs_here(piece)) {
		if (!annotator->running)
			annotator->running = kprof_running_open();
		if (annotator->running)
			copy = kprof_running_code(annotator->running, piece->symbol, &code.address);
		code.bytes = copy;
		code.size = piece->symbol->size;
		code.running = annotator->running;
	}
	if (!code.bytes)
		return g_array_new(FALSE, FALSE, sizeof(struct kprof_instruction));
	piece->listing->code_path = code.binary ? code.binary->path : "/proc/kcore";
	return kprof_disassemble(&code);
}

static char *label_of(const GArray *frames)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
	GString *label = g_string_new(NULL);

	for (unsigned int i = 0; i < frames->len; i++) {
		const struct kprof_position *frame = &g_array_index(frames, struct kprof_position, i);

		if (i)
			g_string_append_printf(label, " > %s ", !frame->function ? "?" :
					       PHRASE(kprof_text_escape(frame->function, SIZE_MAX)));
		g_string_append(label, PHRASE(kprof_position_text(frame, false)));
	}
	return g_string_free(label, FALSE);
}

static struct kprof_line *line_at(const struct piece *piece, uint32_t offset)
{
	struct kprof_binary *binary = piece->image->lines;
	g_autoptr(GArray) frames = NULL;
	g_autofree char *label = NULL;
	struct kprof_line *line;
	uint64_t address, size;

	if (!binary || !kprof_binary_locate(binary, piece->symbol, &address, &size) || offset >= size)
		return NULL;
	frames = kprof_frames_at(binary, address + offset);
	if (!frames->len)
		return NULL;
	piece->listing->lines_path = binary->path;
	label = label_of(frames);
	line = g_hash_table_lookup(piece->line_of_label, label);
	if (!line) {
		line = g_new0(struct kprof_line, 1);
		line->label = g_steal_pointer(&label);
		line->frames = g_steal_pointer(&frames);
		g_hash_table_insert(piece->line_of_label, line->label, line);
		g_ptr_array_add(piece->listing->lines, line);
	}
	return line;
}

static int compare_offsets(const void *left, const void *right)
{
	const struct kprof_spot *a = *(void *const *)left, *b = *(void *const *)right;

	return (a->location.offset > b->location.offset) - (a->location.offset < b->location.offset);
}

static GPtrArray *spots_of(const struct piece *piece)
{
	const GPtrArray *all = piece->annotator->spots;
	GPtrArray *spots = g_ptr_array_new();

	for (unsigned int i = 0; i < all->len; i++)
		if (((const struct kprof_spot *)all->pdata[i])->location.symbol == piece->id)
			g_ptr_array_add(spots, all->pdata[i]);
	g_ptr_array_sort(spots, compare_offsets);
	return spots;
}

/* Takes the spots from *@next on that lie before the instruction's end. */
static void add_step(const struct piece *piece, const struct kprof_instruction *instruction,
		     const GPtrArray *spots, unsigned int *next)
{
	struct kprof_line *line = line_at(piece, instruction->offset);
	struct kprof_step step = {
		.location = { piece->id, instruction->offset },
		.text = g_strdup(instruction->text),
		.line = line,
	};

	for (; *next < spots->len; ++*next) {
		const struct kprof_spot *spot = spots->pdata[*next];

		if (spot->location.offset - instruction->offset >= instruction->length)
			break;
		kprof_bin_add(&step.bin, &spot->bins[piece->annotator->metric]);
	}
	if (line)
		kprof_bin_add(&line->bin, &step.bin);
	g_array_append_val(piece->listing->steps, step);
}

static void add_piece(const struct piece *piece)
{
	g_autoptr(GArray) instructions = instructions_of(piece);
	g_autoptr(GPtrArray) spots = spots_of(piece);
	unsigned int next = 0;

	for (unsigned int i = 0; i < instructions->len; i++)
		add_step(piece, &g_array_index(instructions, struct kprof_instruction, i), spots, &next);
	while (next < spots->len) {
		const struct kprof_spot *spot = spots->pdata[next];

		add_step(piece, &(struct kprof_instruction){ spot->location.offset, 1, NULL }, spots,
			 &next);
	}
}

static int heaviest_first(const void *left, const void *right)
{
	const struct kprof_line *a = *(void *const *)left, *b = *(void *const *)right;

	return (a->bin.total < b->bin.total) - (a->bin.total > b->bin.total);
}

static void free_line(void *data)
{
	struct kprof_line *line = data;

	g_array_unref(line->frames);
	g_free(line->label);
	g_free(line);
}

static void clear_step(void *step)
{
	g_free(((struct kprof_step *)step)->text);
}

struct kprof_listing *kprof_listing_new(struct kprof_annotator *annotator, uint32_t function)
{
	g_autoptr(GHashTable) line_of_label = g_hash_table_new(g_str_hash, g_str_equal);
	struct kprof_listing *listing = g_new0(struct kprof_listing, 1);
	const struct kprof_model *model = annotator->model;

	listing->function = function;
	listing->lines = g_ptr_array_new_with_free_func(free_line);
	listing->steps = g_array_new(FALSE, FALSE, sizeof(struct kprof_step));
	g_array_set_clear_func(listing->steps, clear_step);
	for (uint32_t id = 1; id < model->profile->symbols->len; id++) {
		const struct kprof_symbol *symbol = kprof_profile_symbol(model->profile, id);

		if (model->functions->of_symbol[id] == function)
			add_piece(&(struct piece){
				annotator, listing, line_of_label, id, symbol,
				kprof_images_find(annotator->images, symbol->image)
			});
	}
	g_ptr_array_sort(listing->lines, heaviest_first);
	return listing;
}

void kprof_listing_free(struct kprof_listing *listing)
{
	g_ptr_array_unref(listing->lines);
	g_array_unref(listing->steps);
	g_free(listing);
}
