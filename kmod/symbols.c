// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/filter.h>
#include <linux/slab.h>

#include "symbols.h"

#define BPF_IMAGE	"bpf"

struct description {
	const char *name;
	const char *image;
	unsigned long offset;
	unsigned long size;
};

/* kallsyms gives generated code no module, and the kernel has bpf_prog_* functions of its own. */
static bool is_bpf_name(const char *name)
{
	size_t prefix = str_has_prefix(name, "bpf_prog_");

	if (prefix)
		return strspn(name + prefix, "0123456789abcdef") == 2 * BPF_TAG_SIZE;
	prefix = str_has_prefix(name, "bpf_trampoline_");
	return prefix && isdigit(name[prefix]);
}

/* Takes apart "name+0x10/0x80 [module]". The strings last until the next call. */
static bool describe(struct kprof_symbols *symbols, unsigned long address, struct description *out)
{
	char *rest = symbols->scratch;

	sprint_symbol(rest, address);
	out->name = strsep(&rest, "+");
	if (!rest || sscanf(rest, "%lx/%lx", &out->offset, &out->size) != 2 ||
	    out->offset >= out->size)
		return false;

	strsep(&rest, "[");
	if (rest)
		out->image = strsep(&rest, "]");
	else
		out->image = is_bpf_name(out->name) ? BPF_IMAGE : "kernel";
	return true;
}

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

/* A page that could not be marked is only slower to unwind. */
static void mark_lasting(struct kprof_symbols *symbols, const struct kprof_symbol *symbol, bool on)
{
	unsigned long page;

	for (page = symbol->address >> PAGE_SHIFT;
	     page <= (symbol->address + symbol->size - 1) >> PAGE_SHIFT; page++)
		xa_store(&symbols->lasting_pages, page, on ? xa_mk_value(1) : NULL, GFP_KERNEL);
}

static struct kprof_symbol *add_symbol(struct kprof_symbols *symbols, unsigned long address,
				       const struct description *found)
{
	size_t name_size = strlen(found->name) + 1, image_size = strlen(found->image) + 1;
	struct kprof_symbol *symbol;

	symbol = kzalloc(struct_size(symbol, name, name_size + image_size), GFP_KERNEL);
	if (!symbol)
		return NULL;
	symbol->address = address - found->offset;
	symbol->size = found->size;
	symbol->id = symbols->count + 1;
	memcpy(symbol->name, found->name, name_size);
	symbol->image = memcpy(symbol->name + name_size, found->image, image_size);
	INIT_LIST_HEAD(&symbol->bpf_link);

	if (xa_insert(&symbols->by_id, symbol->id, symbol, GFP_KERNEL)) {
		kfree(symbol);
		return NULL;
	}
	symbols->count++;
	rb_add(&symbol->by_address, &symbols->loaded, starts_before);
	if (!strcmp(symbol->image, BPF_IMAGE))
		list_add(&symbol->bpf_link, &symbols->loaded_bpf);
	else
		mark_lasting(symbols, symbol, true);
	return symbol;
}

/* An address outside every symbol is no error: it gets symbol 0. */
int kprof_symbols_locate(struct kprof_symbols *symbols, unsigned long address,
			 struct kprof_location *location)
{
	struct rb_node *node = rb_find((void *)address, &symbols->loaded, compare_address);
	struct kprof_symbol *symbol;
	struct description found;

	*location = (struct kprof_location){};
	if (node)
		symbol = rb_entry(node, struct kprof_symbol, by_address);
	else if (address && describe(symbols, address, &found))
		symbol = add_symbol(symbols, address, &found);
	else
		return 0;
	if (!symbol)
		return -ENOMEM;

	location->symbol = symbol->id;
	location->offset = address - symbol->address;
	return 0;
}

static void retire(struct kprof_symbols *symbols, struct kprof_symbol *symbol)
{
	symbol->gone = true;
	rb_erase(&symbol->by_address, &symbols->loaded);
	list_del_init(&symbol->bpf_link);
}

/* Returns whether any symbol went away. */
bool kprof_symbols_retire_module(struct kprof_symbols *symbols, const struct module *module,
				 bool init_only)
{
	struct kprof_symbol *symbol;
	bool retired = false;
	unsigned long id;

	xa_for_each(&symbols->by_id, id, symbol) {
		if (symbol->gone)
			continue;
		if (within_module_init(symbol->address, module) ||
		    (!init_only && within_module_core(symbol->address, module))) {
			retire(symbols, symbol);
			mark_lasting(symbols, symbol, false);
			retired = true;
		}
	}
	WRITE_ONCE(symbols->generation, symbols->generation + retired);
	return retired;
}

/* BPF has no notifier, so ask whether each program is still where it was. */
bool kprof_symbols_retire_bpf(struct kprof_symbols *symbols)
{
	struct kprof_symbol *symbol, *next;
	bool retired = false;

	list_for_each_entry_safe(symbol, next, &symbols->loaded_bpf, bpf_link) {
		struct description found;

		if (!describe(symbols, symbol->address, &found) || found.offset ||
		    strcmp(found.name, symbol->name)) {
			retire(symbols, symbol);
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
	INIT_LIST_HEAD(&symbols->loaded_bpf);
	xa_init(&symbols->by_id);
	xa_init(&symbols->lasting_pages);
}

void kprof_symbols_destroy(struct kprof_symbols *symbols)
{
	struct kprof_symbol *symbol;
	unsigned long id;

	xa_for_each(&symbols->by_id, id, symbol)
		kfree(symbol);
	xa_destroy(&symbols->by_id);
	xa_destroy(&symbols->lasting_pages);
}
