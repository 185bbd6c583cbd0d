/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The symbols that a capture has met. They outlive their text.
 *
 * Modules give notice before they go. Generated code (BPF programs, tracers'
 * trampolines) does not, so by the time that its address is looked up another
 * program may be there. Such an address therefore gets no name. Instead its
 * page is marked, and from then on code in that page is identified while it
 * runs, by a key that no address equals:
 *
 *	 63  62                        24 23         0
 *	| 0 | hash of the name and start |   offset   |
 */
#ifndef KPROF_SYMBOLS_H
#define KPROF_SYMBOLS_H

#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/rbtree.h>
#include <linux/xarray.h>
#include <uapi/linux/kprof.h>

struct kprof_symbol {
	struct rb_node by_address;
	unsigned long address;
	u32 size;
	u32 id;
	bool gone;
	const char *image;
	char name[];	/* followed by the image */
};

enum kprof_text_kind {
	KPROF_TEXT_UNSEEN,
	KPROF_TEXT_LASTING,	/* the kernel's or a module's: stays until the generation changes */
	KPROF_TEXT_GENERATED,
};

struct kprof_symbols {
	struct rb_root loaded;		/* those in lasting text */
	struct xarray generated;	/* the rest, by hash */
	struct xarray by_id;
	struct xarray pages;		/* enum kprof_text_kind */
	/* Around all generated pages, so that other addresses need no lookup. */
	unsigned long generated_start;
	unsigned long generated_end;
	u64 generation;
	u32 count;
	char scratch[KSYM_SYMBOL_LEN];
};

/* Callers of these hold the names lock. */
void kprof_symbols_init(struct kprof_symbols *symbols);
void kprof_symbols_destroy(struct kprof_symbols *symbols);
int kprof_symbols_locate(struct kprof_symbols *symbols, unsigned long address,
			 struct kprof_location *location);
int kprof_symbols_locate_generated(struct kprof_symbols *symbols, u64 key, unsigned long address,
				   struct kprof_location *location);
bool kprof_symbols_retire_module(struct kprof_symbols *symbols, const struct module *module,
				 bool init_only);

static inline struct kprof_symbol *kprof_symbols_get(struct kprof_symbols *symbols, u32 id)
{
	return xa_load(&symbols->by_id, id);
}

/* The rest work in any context. */

/* For @address in generated text that is in use. Gives 0 if lasting text has taken its place. */
u64 kprof_symbols_identify(unsigned long address, char scratch[KSYM_SYMBOL_LEN]);
/* Whether such a key will get its name even if the program goes now. */
bool kprof_symbols_has_program(struct kprof_symbols *symbols, u64 key);

static inline enum kprof_text_kind kprof_symbols_text_at(struct kprof_symbols *symbols,
							 unsigned long address)
{
	return xa_to_value(xa_load(&symbols->pages, address >> PAGE_SHIFT));
}

static inline bool kprof_symbols_is_lasting(struct kprof_symbols *symbols, unsigned long address)
{
	return kprof_symbols_text_at(symbols, address) == KPROF_TEXT_LASTING;
}

static inline bool kprof_symbols_is_generated(struct kprof_symbols *symbols, unsigned long address)
{
	return unlikely(address < READ_ONCE(symbols->generated_end)) &&
	       address >= READ_ONCE(symbols->generated_start) &&
	       kprof_symbols_text_at(symbols, address) == KPROF_TEXT_GENERATED;
}

static inline u64 kprof_symbols_generation(const struct kprof_symbols *symbols)
{
	return READ_ONCE(symbols->generation);
}

#endif
