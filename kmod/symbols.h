/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols that a capture has met. They outlive their text. */
#ifndef KPROF_SYMBOLS_H
#define KPROF_SYMBOLS_H

#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/rbtree.h>
#include <linux/xarray.h>
#include <uapi/linux/kprof.h>

struct kprof_symbol {
	struct rb_node by_address;
	struct list_head bpf_link;
	unsigned long address;
	u32 size;
	u32 id;
	bool gone;
	const char *image;
	char name[];	/* followed by the image */
};

struct kprof_symbols {
	struct rb_root loaded;
	struct list_head loaded_bpf;
	struct xarray by_id;
	struct xarray lasting_pages;
	u64 generation;
	u32 count;
	char scratch[KSYM_SYMBOL_LEN];
};

/* Callers of these hold the names lock. */
void kprof_symbols_init(struct kprof_symbols *symbols);
void kprof_symbols_destroy(struct kprof_symbols *symbols);
int kprof_symbols_locate(struct kprof_symbols *symbols, unsigned long address,
			 struct kprof_location *location);
bool kprof_symbols_retire_module(struct kprof_symbols *symbols, const struct module *module,
				 bool init_only);
bool kprof_symbols_retire_bpf(struct kprof_symbols *symbols);

static inline struct kprof_symbol *kprof_symbols_get(struct kprof_symbols *symbols, u32 id)
{
	return xa_load(&symbols->by_id, id);
}

/*
 * Any context. Whether the text at @address is known to stay until the
 * generation changes: it is the kernel's or a module's, and has been named.
 */
static inline bool kprof_symbols_is_lasting(struct kprof_symbols *symbols, unsigned long address)
{
	return xa_load(&symbols->lasting_pages, address >> PAGE_SHIFT);
}

static inline u64 kprof_symbols_generation(const struct kprof_symbols *symbols)
{
	return READ_ONCE(symbols->generation);
}

#endif
