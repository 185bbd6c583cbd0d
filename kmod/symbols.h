/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols that a capture has met. They outlive their text. Callers hold the names lock. */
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
	u32 count;
	char scratch[KSYM_SYMBOL_LEN];
};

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

#endif
