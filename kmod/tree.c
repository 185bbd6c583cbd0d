// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "memory.h"
#include "tree.h"

/* Nodes beyond max_paths, for one flat entry per function or PC once the tree is full. */
#define FLAT_NODES	(128 * KPROF_CHUNK_NODES)

static_assert(sizeof(struct kprof_node) == 64);
static_assert(TASK_COMM_LEN == KPROF_TASK_NAME_LEN);

struct kprof_node kprof_no_node __read_mostly;

struct identity {
	u64 key;
	u64 name_tail;
	unsigned long generated_at;
	u8 kind;
	u8 event;
};

static __always_inline bool has_task_name(u8 kind)
{
	return kind == KPROF_PATH_TASK || kind == KPROF_PATH_KTHREAD;
}

static bool has_room(const struct kprof_tree *tree, bool flat)
{
	/* Pairs with the release in kprof_tree_grow(). */
	u32 capacity = smp_load_acquire(&tree->capacity);

	if (flat)
		return tree->size < capacity;
	/* Should growth fall behind, the last of the nodes are for flat entries. */
	return tree->size < tree->max_paths && tree->size + tree->headroom / 4 < capacity;
}

/* Whether it may be in generated code, which can go at any moment. A guess only costs time. */
static bool is_urgent(const struct kprof_tree *tree, const struct identity *code)
{
	if ((code->kind != KPROF_PATH_FRAME && code->kind != KPROF_PATH_SAMPLE) || !code->key)
		return false;
	if (code->generated_at)
		return !kprof_symbols_has_program(tree->symbols, code->key);
	return abs((long)(code->key - (unsigned long)schedule)) > SZ_32M &&
	       !kprof_symbols_is_lasting(tree->symbols, code->key);
}

static noinline struct kprof_node *add_node(struct kprof_tree *tree, struct kprof_node *parent,
					    u32 *link, const struct identity *wanted)
{
	u8 kind = wanted->kind;
	bool cut = parent->cut || kind == KPROF_PATH_CUT;
	struct kprof_node *node;

	if (!has_room(tree, cut))
		return NULL;

	node = kprof_tree_node(tree, tree->size);
	node->key = wanted->key;
	node->first_callee = &kprof_no_node;
	if (has_task_name(kind))
		node->name_tail = wanted->name_tail;
	else
		node->next_callee = &kprof_no_node;
	node->id = tree->size;
	node->parent = parent->id;
	node->kind = kind;
	node->event = wanted->event;
	node->root_kind = parent->id ? parent->root_kind : kind;
	node->cut = cut;
	if (wanted->generated_at)
		kprof_tree_name(tree, node->id)->generated_at = wanted->generated_at;
	*link = node->id;
	/* Pairs with the acquire in kprof_tree_size(). */
	smp_store_release(&tree->size, node->id + 1);

	/* Last, as it runs traceable code and so may come back here. */
	if (tree->grow_request &&
	    (tree->size >= READ_ONCE(tree->grow_at) || is_urgent(tree, wanted))) {
		WRITE_ONCE(tree->grow_at, U32_MAX);
		irq_work_queue(tree->grow_request);
	}
	return node;
}

static __always_inline struct kprof_node *intern(struct kprof_tree *tree,
						 struct kprof_node *parent, struct identity wanted)
{
	u64 route = (wanted.key ^ ror64(wanted.name_tail, 29)) * GOLDEN_RATIO_64;
	u32 *link = &parent->child;

	while (*link) {
		struct kprof_node *node = kprof_tree_node(tree, *link);

		if (READ_ONCE(node->key) == wanted.key && node->kind == wanted.kind &&
		    node->event == wanted.event &&
		    (!has_task_name(wanted.kind) || node->name_tail == wanted.name_tail))
			return node;
		link = &node->sibling[route >> 63];
		route <<= 1;
	}
	/* A copy, so that the search can keep its own in registers. */
	return add_node(tree, parent, link, (const struct identity[]){ wanted });
}

static __always_inline struct identity identify_code(struct kprof_tree *tree, u8 kind, u8 event,
						     unsigned long key)
{
	struct identity code = { .key = key, .kind = kind, .event = event };
	unsigned long address = kprof_code_address(kind, key);

	if (kprof_symbols_is_generated(tree->symbols, address)) {
		code.key = kprof_symbols_identify(address, tree->scratch) ?: key;
		code.generated_at = code.key == key ? 0 : address;
	}
	return code;
}

/* For the roots without a name, which exist from the start. */
struct kprof_node *kprof_tree_root(struct kprof_tree *tree, u8 kind)
{
	return kprof_tree_node(tree, tree->cut_markers[kind]->parent);
}

/* @name is TASK_COMM_LEN bytes, padded with zeros. */
struct kprof_node *kprof_tree_task_root(struct kprof_tree *tree, const struct task_struct *task,
					const char *name)
{
	struct identity wanted = {};
	struct kprof_node *root;

	if (!task->pid)
		return kprof_tree_root(tree, KPROF_PATH_IDLE);

	wanted.kind = task->flags & PF_KTHREAD ? KPROF_PATH_KTHREAD : KPROF_PATH_TASK;
	memcpy(&wanted.key, name, sizeof(u64));
	memcpy(&wanted.name_tail, name + sizeof(u64), sizeof(u64));
	root = intern(tree, kprof_tree_node(tree, 0), wanted);
	return root ?: kprof_tree_root(tree, wanted.kind);
}

static noinline struct kprof_node *intern_flat(struct kprof_tree *tree, u8 root_kind,
					       struct identity wanted)
{
	struct kprof_node *marker = tree->cut_markers[root_kind];

	if (wanted.kind == KPROF_PATH_CALL)
		wanted.key = kprof_call_key(0, kprof_call_function(wanted.key));
	else if (wanted.kind != KPROF_PATH_SAMPLE)
		return marker;
	return intern(tree, marker, wanted);
}

/* Never fails: in a full tree the result is marked as cut. */
struct kprof_node *kprof_tree_step(struct kprof_tree *tree, struct kprof_node *parent, u8 kind,
				   u64 key)
{
	struct identity wanted = kind == KPROF_PATH_FRAME ? identify_code(tree, kind, 0, key) :
				 (struct identity){ .key = key, .kind = kind };
	struct kprof_node *node = parent->cut ? NULL : intern(tree, parent, wanted);

	return node ?: intern_flat(tree, parent->root_kind, wanted) ?:
		tree->cut_markers[parent->root_kind];
}

/* Returns NULL only if there is no room even for a flat entry. */
struct kprof_node *kprof_tree_leaf(struct kprof_tree *tree, struct kprof_node *parent, u8 event,
				   unsigned long pc)
{
	struct identity wanted = identify_code(tree, KPROF_PATH_SAMPLE, event, pc);
	struct kprof_node *node = parent->cut ? NULL : intern(tree, parent, wanted);

	return node ?: intern_flat(tree, parent->root_kind, wanted);
}

/* Sleeps. Callers exclude each other, but not the owning CPU. */
int kprof_tree_grow(struct kprof_tree *tree)
{
	u32 size = kprof_tree_size(tree);
	u32 wanted = min(size + max(tree->headroom, size / 4), tree->max_paths + FLAT_NODES);

	while (tree->capacity < wanted) {
		struct kprof_chunk *chunk = NULL;

		if (kprof_memory_can_spare(sizeof(*chunk)))
			chunk = vzalloc_node(sizeof(*chunk), tree->numa_node);
		if (!chunk)
			return -ENOMEM;
		tree->chunks[tree->capacity / KPROF_CHUNK_NODES] = chunk;
		/* Pairs with the acquire in has_room(). */
		smp_store_release(&tree->capacity, tree->capacity + KPROF_CHUNK_NODES);
	}
	WRITE_ONCE(tree->grow_at, size + tree->headroom / 8);
	return 0;
}

/* @headroom is how many free nodes to keep ready for a burst of new paths. */
int kprof_tree_init(struct kprof_tree *tree, int cpu, u32 max_paths, u32 headroom,
		    struct irq_work *grow_request, struct kprof_symbols *symbols)
{
	u8 kind;

	*tree = (struct kprof_tree){
		.size = 1,
		.max_paths = max_paths,
		.headroom = headroom,
		.numa_node = cpu_to_node(cpu),
		.grow_request = grow_request,
		.symbols = symbols,
	};
	tree->chunks = kvcalloc(DIV_ROUND_UP(max_paths + FLAT_NODES, KPROF_CHUNK_NODES),
				sizeof(*tree->chunks), GFP_KERNEL);
	if (!tree->chunks || kprof_tree_grow(tree)) {
		kprof_tree_destroy(tree);
		return -ENOMEM;
	}

	for (kind = KPROF_PATH_TASK; kind <= KPROF_PATH_GUEST; kind++) {
		struct kprof_node *root = kprof_tree_node(tree, 0);

		root = intern(tree, root, (struct identity){ .kind = kind });
		tree->cut_markers[kind] = intern(tree, root,
						 (struct identity){ .kind = KPROF_PATH_CUT });
	}
	return 0;
}

void kprof_tree_destroy(struct kprof_tree *tree)
{
	u32 i;

	for (i = 0; i < tree->capacity / KPROF_CHUNK_NODES; i++)
		vfree(tree->chunks[i]);
	kvfree(tree->chunks);
}
