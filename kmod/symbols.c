// SPDX-License-Identifier: GPL-2.0
#include <linux/siphash.h>
#include <linux/slab.h>

#include "describe.h"
#include "symbols.h"

#define OFFSET_BITS	24
#define NAMELESS_KEY	(BIT(OFFSET_BITS) - 1)

static int compare_address(const void *key, const struct rb_node *node)
{
	const struct kprof_symbol *symbol = rb_entry(node, struct kprof_symbol, by_address);
	unsigned long address = (unsigned long)key;

	if (address < symbol->address)
		return -1;
	return address - symbol->address >= symbol->size;
}

static bool starts_before(struct rb_node *node, const struct rb_node *other)
{
	return rb_entry(node, struct kprof_symbol, by_address)->address <
	       rb_entry(other, struct kprof_symbol, by_address)->address;
}

/* A page that could not be marked is only slower to unwind, or keeps its code unnamed. */
static void mark(struct kprof_symbols *symbols, unsigned long address, size_t size,
		 enum kprof_text_kind kind)
{
	unsigned long page;

	if (kind == KPROF_TEXT_GENERATED) {
		WRITE_ONCE(symbols->generated_start,
			   min_not_zero(symbols->generated_start, address & PAGE_MASK));
		WRITE_ONCE(symbols->generated_end,
			   max(symbols->generated_end, PAGE_ALIGN(address + size)));
	}
	for (page = address >> PAGE_SHIFT; page <= (address + size - 1) >> PAGE_SHIFT; page++)
		xa_store(&symbols->pages, page, kind ? xa_mk_value(kind) : NULL, GFP_KERNEL);
}

static struct kprof_symbol *add_symbol(struct kprof_symbols *symbols,
				       const struct kprof_description *found)
{
	size_t name_size = strlen(found->name) + 1, image_size = strlen(found->image) + 1;
	struct kprof_symbol *symbol;

	symbol = kzalloc(struct_size(symbol, name, name_size + image_size), GFP_KERNEL);
	if (!symbol)
		return NULL;
	symbol->address = found->start;
	symbol->size = found->size;
	symbol->id = symbols->count + 1;
	memcpy(symbol->name, found->name, name_size);
	symbol->image = memcpy(symbol->name + name_size, found->image, image_size);

	if (xa_insert(&symbols->by_id, symbol->id, symbol, GFP_KERNEL)) {
		kfree(symbol);
		return NULL;
	}
	symbols->count++;
	return symbol;
}

static int place(const struct kprof_symbol *symbol, unsigned long address,
		 struct kprof_location *location)
{
	*location = (struct kprof_location){ symbol->id, address - symbol->address };
	return 0;
}

/* An address outside every lasting symbol is no error: it gets symbol 0. */
int kprof_symbols_locate(struct kprof_symbols *symbols, unsigned long address,
			 struct kprof_location *location)
{
	struct rb_node *node = rb_find((void *)address, &symbols->loaded, compare_address);
	struct kprof_symbol *symbol;
	struct kprof_description found;

	*location = (struct kprof_location){};
	if (node)
		return place(rb_entry(node, struct kprof_symbol, by_address), address, location);
	if (address < PAGE_SIZE)
		return 0;
	if (!kprof_describe(address, symbols->scratch, &found) || found.is_bpf) {
		if (kprof_symbols_text_at(symbols, address) == KPROF_TEXT_UNSEEN) {
			mark(symbols, address, 1, KPROF_TEXT_GENERATED);
			WRITE_ONCE(symbols->generation, symbols->generation + 1);
		}
		return 0;
	}

	if (found.in_module)
		kprof_description_mind_gap(address, &found);
	symbol = add_symbol(symbols, &found);
	if (!symbol)
		return -ENOMEM;
	rb_add(&symbol->by_address, &symbols->loaded, starts_before);
	mark(symbols, symbol->address, symbol->size, KPROF_TEXT_LASTING);
	return place(symbol, address, location);
}

static unsigned long hash_of(const struct kprof_description *found)
{
	siphash_key_t start = { { found->start } };

	return siphash(found->name, strlen(found->name), &start) >> (OFFSET_BITS + 1);
}

u64 kprof_symbols_identify(unsigned long address, char scratch[KSYM_SYMBOL_LEN])
{
	struct kprof_description found;

	if (!kprof_describe(address, scratch, &found))
		return NAMELESS_KEY;
	if (!found.is_bpf)
		return 0;
	return hash_of(&found) << OFFSET_BITS | ((address - found.start) & (BIT(OFFSET_BITS) - 1));
}

bool kprof_symbols_has_program(struct kprof_symbols *symbols, u64 key)
{
	return key == NAMELESS_KEY || xa_load(&symbols->generated, key >> OFFSET_BITS);
}

/* A program that went before any of its keys came here gets symbol 0. */
int kprof_symbols_locate_generated(struct kprof_symbols *symbols, u64 key, unsigned long address,
				   struct kprof_location *location)
{
	unsigned long hash = key >> OFFSET_BITS;
	struct kprof_symbol *symbol = xa_load(&symbols->generated, hash);
	struct kprof_description found;

	*location = (struct kprof_location){};
	if (symbol)
		return place(symbol, address, location);
	if (!kprof_describe(address, symbols->scratch, &found) || hash_of(&found) != hash)
		return 0;

	symbol = add_symbol(symbols, &found);
	if (!symbol || xa_insert(&symbols->generated, hash, symbol, GFP_KERNEL))
		return -ENOMEM;
	mark(symbols, symbol->address, symbol->size, KPROF_TEXT_GENERATED);
	return place(symbol, address, location);
}

/* Returns whether any symbol went away. */
bool kprof_symbols_retire_module(struct kprof_symbols *symbols, const struct module *module,
				 bool init_only)
{
	struct rb_node *node, *next;
	bool retired = false;

	for (node = rb_first(&symbols->loaded); node; node = next) {
		struct kprof_symbol *symbol = rb_entry(node, struct kprof_symbol, by_address);

		next = rb_next(node);
		if (within_module_init(symbol->address, module) ||
		    (!init_only && within_module_core(symbol->address, module))) {
			symbol->gone = true;
			rb_erase(node, &symbols->loaded);
			mark(symbols, symbol->address, symbol->size, KPROF_TEXT_UNSEEN);
			retired = true;
		}
	}
	WRITE_ONCE(symbols->generation, symbols->generation + retired);
	return retired;
}

void kprof_symbols_init(struct kprof_symbols *symbols)
{
	symbols->loaded = RB_ROOT;
	/* Not 0, so that no address has the key of an empty cache entry. */
	symbols->generation = 1;
	xa_init(&symbols->generated);
	xa_init(&symbols->by_id);
	xa_init(&symbols->pages);
}

void kprof_symbols_destroy(struct kprof_symbols *symbols)
{
	struct kprof_symbol *symbol;
	unsigned long id;

	xa_for_each(&symbols->by_id, id, symbol)
		kfree(symbol);
	xa_destroy(&symbols->by_id);
	xa_destroy(&symbols->generated);
	xa_destroy(&symbols->pages);
}
