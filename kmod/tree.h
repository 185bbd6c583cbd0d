/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's tree of call paths.
 *
 * Only the owning CPU adds nodes and weight, with interrupts off and never
 * from two contexts at once. Nodes do not move or go away, so other CPUs may
 * read all those below kprof_tree_size().
 */
#ifndef KPROF_TREE_H
#define KPROF_TREE_H

#include <linux/irq_work.h>
#include <linux/sched.h>

#include "symbols.h"

#define KPROF_CHUNK_NODES	1024
/* One fork and exec meets about 10,000 new paths within a millisecond. */
#define KPROF_BURST_NODES	(48 * KPROF_CHUNK_NODES)

/* No address or call has this key. */
#define KPROF_KEY_RETIRED	1

struct kprof_site;

/*
 * The children of a node form a digital search tree: a lookup starts at
 * @child and lets each further bit of the key's hash choose a @sibling. There
 * is no table to resize and no collision to resolve.
 */
struct kprof_node {
	u64 key;
	s64 weight;
	u64 count;
	/* Guesses that spare the lookup: the child entered first, and the sibling entered next. */
	struct kprof_node *first_callee;
	union {
		struct kprof_node *next_callee;
		u64 name_tail;	/* of a task, whose key holds the first eight bytes */
		struct kprof_site *site;	/* of the allocation engine's first leaf */
	};
	u32 id;
	u32 parent;
	u32 child;
	u32 sibling[2];
	u8 kind;
	u8 event;
	u8 root_kind;
	bool cut;		/* is, or hangs under, a KPROF_PATH_CUT */
};

union kprof_name {
	unsigned long generated_at;	/* at first: the address, if the key is not one; see symbols.h */
	struct kprof_path_row row;	/* then filled in by names.c */
};

struct kprof_chunk {
	struct kprof_node nodes[KPROF_CHUNK_NODES];
	union kprof_name names[KPROF_CHUNK_NODES];
};

struct kprof_tree {
	struct kprof_chunk **chunks;
	u32 size;
	u32 capacity;
	u32 max_paths;
	u32 headroom;
	u32 grow_at;
	u32 named;		/* rows filled in; written under the names lock */
	u64 cut;
	int numa_node;
	struct irq_work *grow_request;	/* also has new nodes named */
	struct kprof_symbols *symbols;
	struct kprof_node *cut_markers[KPROF_PATH_GUEST + 1];
	char scratch[KSYM_SYMBOL_LEN];
};

/* The guess that matches nothing. */
extern struct kprof_node kprof_no_node;

int kprof_tree_init(struct kprof_tree *tree, int cpu, u32 max_paths, u32 headroom,
		    struct irq_work *grow_request, struct kprof_symbols *symbols);
void kprof_tree_destroy(struct kprof_tree *tree);
int kprof_tree_grow(struct kprof_tree *tree);

struct kprof_node *kprof_tree_root(struct kprof_tree *tree, u8 kind);
struct kprof_node *kprof_tree_task_root(struct kprof_tree *tree, const struct task_struct *task,
					const char *name);
struct kprof_node *kprof_tree_step(struct kprof_tree *tree, struct kprof_node *parent, u8 kind,
				   u64 key);
struct kprof_node *kprof_tree_leaf(struct kprof_tree *tree, struct kprof_node *parent, u8 event,
				   unsigned long pc);

static inline u32 kprof_tree_size(const struct kprof_tree *tree)
{
	/* Pairs with the release in add_node(). */
	return smp_load_acquire(&tree->size);
}

static inline struct kprof_node *kprof_tree_node(const struct kprof_tree *tree, u32 id)
{
	return &tree->chunks[id / KPROF_CHUNK_NODES]->nodes[id % KPROF_CHUNK_NODES];
}

static inline union kprof_name *kprof_tree_name(const struct kprof_tree *tree, u32 id)
{
	return &tree->chunks[id / KPROF_CHUNK_NODES]->names[id % KPROF_CHUNK_NODES];
}

static inline struct kprof_path_row *kprof_tree_row(const struct kprof_tree *tree, u32 id)
{
	return &kprof_tree_name(tree, id)->row;
}

/* A return address can lie past the end of its function, so it stands for the byte before. */
static inline unsigned long kprof_code_address(u8 kind, unsigned long address)
{
	return address - (kind == KPROF_PATH_FRAME);
}

static inline bool kprof_root_is_named(const struct kprof_node *root, const char *name)
{
	return !memcmp(&root->key, name, sizeof(u64)) &&
	       !memcmp(&root->name_tail, name + sizeof(u64), sizeof(u64));
}

/* All x86-64 kernel text lies in the top 2 GiB, so one word holds both ends of a call. */
static inline u64 kprof_call_key(unsigned long site, unsigned long function)
{
	return (u64)site << 32 | (u32)function;
}

static inline unsigned long kprof_call_site(u64 key)
{
	return (s64)key >> 32;
}

static inline unsigned long kprof_call_function(u64 key)
{
	return (s32)key;
}

#endif
