// SPDX-License-Identifier: GPL-2.0
#include "capture.h"
#include "exact/exact.h"
#include "names.h"

static int locate_code(struct kprof_symbols *symbols, struct kprof_node *node,
		       unsigned long generated_at, struct kprof_location *location)
{
	unsigned long address = kprof_code_address(node->kind, node->key);
	int err;

	if (generated_at)
		return kprof_symbols_locate_generated(symbols, node->key, generated_at, location);
	err = kprof_symbols_locate(symbols, address, location);
	/* The next visit must miss this node, and identify the code. */
	if (kprof_symbols_is_generated(symbols, address))
		WRITE_ONCE(node->key, KPROF_KEY_RETIRED);
	return err;
}

static int fill_row(struct kprof_symbols *symbols, struct kprof_node *node,
		    unsigned long generated_at, struct kprof_path_row *row)
{
	unsigned long site = kprof_call_site(node->key);

	row->parent = node->parent;
	row->kind = node->kind;
	row->event = node->event;

	switch (node->kind) {
	case KPROF_PATH_TASK:
	case KPROF_PATH_KTHREAD:
		memcpy(row->task_name, &node->key, sizeof(u64));
		memcpy(row->task_name + sizeof(u64), &node->name_tail, sizeof(u64));
		return 0;
	case KPROF_PATH_CALL:
		if (kprof_is_return_trampoline(site))
			site = 0;
		return kprof_symbols_locate(symbols, kprof_call_function(node->key), &row->code) ?:
		       kprof_symbols_locate(symbols, site ? site - 1 : 0, &row->site);
	case KPROF_PATH_LATENCY:
		row->code.offset = node->key;
		return 0;
	case KPROF_PATH_FRAME:
		return locate_code(symbols, node, generated_at, &row->code);
	case KPROF_PATH_SAMPLE:
		row->code.offset = KPROF_OFFSET_OUTSIDE;
		return node->key ? locate_code(symbols, node, generated_at, &row->code) : 0;
	default:
		return 0;
	}
}

static int name_new_nodes(struct kprof_capture *capture)
{
	struct kprof_cpu *cpu;
	unsigned long index;

	lockdep_assert_held(&capture->names_lock);
	xa_for_each(&capture->cpus, index, cpu) {
		struct kprof_tree *tree = &cpu->tree;
		u32 size = kprof_tree_size(tree);

		for (; tree->named < size; tree->named++) {
			union kprof_name *name = kprof_tree_name(tree, tree->named);
			struct kprof_path_row row = {};
			int err = fill_row(&capture->symbols, kprof_tree_node(tree, tree->named),
					   name->generated_at, &row);

			if (err)
				return err;
			name->row = row;
			if (tree->named % KPROF_CHUNK_NODES == 0)
				cond_resched();
		}
	}
	return 0;
}

static bool is_gone(struct kprof_symbols *symbols, struct kprof_location location)
{
	return location.symbol && kprof_symbols_get(symbols, location.symbol)->gone;
}

/* Whatever is loaded at the same address next must get nodes of its own. */
static void retire_nodes(struct kprof_capture *capture)
{
	struct kprof_cpu *cpu;
	unsigned long index;
	u32 id;

	xa_for_each(&capture->cpus, index, cpu) {
		for (id = 0; id < cpu->tree.named; id++) {
			const struct kprof_path_row *row = kprof_tree_row(&cpu->tree, id);

			if (row->kind >= KPROF_PATH_CALL &&
			    (is_gone(&capture->symbols, row->code) ||
			     is_gone(&capture->symbols, row->site)))
				WRITE_ONCE(kprof_tree_node(&cpu->tree, id)->key, KPROF_KEY_RETIRED);
			if (id % KPROF_CHUNK_NODES == 0)
				cond_resched();
		}
	}
}

int kprof_names_update(struct kprof_capture *capture)
{
	int err;

	mutex_lock(&capture->names_lock);
	err = name_new_nodes(capture);
	mutex_unlock(&capture->names_lock);
	return err;
}

void kprof_names_forget_module(struct kprof_capture *capture, const struct module *module,
			       bool init_only)
{
	mutex_lock(&capture->names_lock);
	name_new_nodes(capture);
	if (kprof_symbols_retire_module(&capture->symbols, module, init_only))
		retire_nodes(capture);
	mutex_unlock(&capture->names_lock);
}
