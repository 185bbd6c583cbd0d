// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/sizes.h>

#include "sites.h"

/* Past this, a new chain takes the lock every time. */
#define MAX_ROUTE_BYTES	SZ_64M
/* In no function, and the key of no other node. */
#define NOWHERE		(KPROF_KEY_RETIRED + 1)

struct kprof_route {
	struct kprof_route *next;
	struct kprof_site *site;	/* NULL if what it allocates is not counted */
	u64 generation;			/* of the text, when the site was found */
	u64 shape;
	unsigned long callers[];
};

/* Fails if the tree fills up or @pc gets another key meanwhile: a leaf may then be another site's. */
static bool add_leaves(struct kprof_tree *tree, struct kprof_node *parent, unsigned long pc,
		       struct kprof_node **leaves)
{
	u8 figure;

	for (figure = 0; figure < __KPROF_FIGURE_COUNT; figure++) {
		leaves[figure] = kprof_tree_leaf(tree, parent, figure, pc);
		if (!leaves[figure] || leaves[figure]->cut != parent->cut ||
		    leaves[figure]->key != leaves[0]->key)
			return false;
	}
	return true;
}

static struct kprof_site *site_at(struct kprof_sites *sites, struct kprof_node *parent,
				  unsigned long pc)
{
	struct kprof_node *leaves[__KPROF_FIGURE_COUNT];
	struct kprof_site *site;

	if (!add_leaves(sites->tree, parent, pc, leaves))
		return NULL;
	if (leaves[0]->next_callee != &kprof_no_node)
		return leaves[0]->site;

	site = kprof_arena_take(&sites->arena, sizeof(*site));
	if (!site)
		return NULL;
	raw_spin_lock_init(&site->lock);
	site->id = leaves[0]->id;
	site->cut = parent->cut;
	site->older = sites->newest;
	memcpy(site->leaves, leaves, sizeof(leaves));
	leaves[0]->site = site;
	/* Pairs with the acquire in kprof_ledger_settle(). */
	smp_store_release(&sites->newest, site);
	return site;
}

static struct kprof_site *intern(struct kprof_sites *sites, const struct kprof_chain *chain,
				 u8 context, unsigned int caller)
{
	unsigned long pc = caller < chain->depth ? chain->callers[caller] - 1 : NOWHERE;
	struct kprof_tree *tree = sites->tree;
	struct kprof_node *node = kprof_tree_root(tree, context);
	unsigned int depth;

	if (chain->truncated)
		node = kprof_tree_step(tree, node, KPROF_PATH_TRUNCATED, 0);
	for (depth = chain->depth; depth > caller + 1; depth--)
		node = kprof_tree_step(tree, node, KPROF_PATH_FRAME, chain->callers[depth - 1]);
	return site_at(sites, node, pc) ?: site_at(sites, tree->cut_markers[context], pc) ?:
	       sites->last_resort;
}

static struct kprof_route **head_of(struct kprof_sites *sites, const struct kprof_chain *chain)
{
	const unsigned long *caller = chain->callers + chain->depth;
	u64 hash = 0;

	while (caller > chain->callers)
		hash = rol64(hash, 7) + *--caller;
	return &sites->routes[hash_64(hash, KPROF_ROUTE_BITS)];
}

static __always_inline struct kprof_route *find_route(struct kprof_route **head,
						      const struct kprof_chain *chain, u64 shape)
{
	struct kprof_route *route;

	/* Pairs with the release in add_route(). */
	for (route = smp_load_acquire(head); route; route = route->next) {
		size_t depth = chain->depth;

		if (route->shape != shape)
			continue;
		while (depth && route->callers[depth - 1] == chain->callers[depth - 1])
			depth--;
		if (!depth)
			break;
	}
	return route;
}

static struct kprof_route *add_route(struct kprof_sites *sites, struct kprof_route **head,
				     const struct kprof_chain *chain, u64 shape)
{
	struct kprof_route *route;
	size_t size = struct_size(route, callers, chain->depth);

	route = sites->route_bytes < MAX_ROUTE_BYTES ? kprof_arena_take(&sites->arena, size) : NULL;
	if (!route)
		return NULL;
	sites->route_bytes += size;
	route->next = *head;
	route->shape = shape;
	memcpy(route->callers, chain->callers, flex_array_size(route, callers, chain->depth));
	/* Pairs with the acquire in find_route(). */
	smp_store_release(head, route);
	return route;
}

/* The same addresses may be another program's next time. */
static bool has_generated_code(struct kprof_sites *sites, const struct kprof_chain *chain)
{
	unsigned int i;

	for (i = 0; i < chain->depth; i++)
		if (kprof_symbols_is_generated(sites->symbols, chain->callers[i] - 1))
			return true;
	return false;
}

static u64 shape_of(const struct kprof_chain *chain, u8 context, enum kprof_allocator allocator)
{
	return chain->depth << 16 | allocator << 9 | chain->truncated << 8 | context;
}

static noinline struct kprof_site *learn(struct kprof_sites *sites, const struct kprof_chain *chain,
					 u8 context, enum kprof_allocator allocator)
{
	u64 generation = kprof_symbols_generation(sites->symbols);
	u64 shape = shape_of(chain, context, allocator);
	struct kprof_route **head = head_of(sites, chain), *route = NULL;
	struct kprof_tree *tree = sites->tree;
	struct kprof_site *site = NULL;
	int caller;

	raw_spin_lock(&sites->lock);
	caller = kprof_frames_find_caller(&sites->frames, chain, allocator);
	if (caller >= 0)
		site = intern(sites, chain, context, caller);

	if (!has_generated_code(sites, chain))
		route = find_route(head, chain, shape) ?: add_route(sites, head, chain, shape);
	/* A tree that has only fallen behind will have room for the whole path later. */
	if (route && (!site || !site->cut || tree->size >= tree->max_paths)) {
		WRITE_ONCE(route->site, site);
		/* Pairs with the acquire in kprof_sites_find(). */
		smp_store_release(&route->generation, generation);
	}
	raw_spin_unlock(&sites->lock);

	if (kprof_arena_is_low(&sites->arena))
		irq_work_queue(tree->grow_request);
	return site;
}

struct kprof_site *kprof_sites_find(struct kprof_sites *sites, const struct kprof_chain *chain,
				    u8 context, enum kprof_allocator allocator, bool *lasts)
{
	const struct kprof_route *route = find_route(head_of(sites, chain), chain,
						     shape_of(chain, context, allocator));

	/* Pairs with the release in learn(). */
	*lasts = route && smp_load_acquire(&route->generation) ==
			  kprof_symbols_generation(sites->symbols);
	return likely(*lasts) ? READ_ONCE(route->site) : learn(sites, chain, context, allocator);
}

/* @sites is zeroed. It borrows the tree of @host. */
int kprof_sites_init(struct kprof_sites *sites, struct kprof_cpu *host)
{
	struct kprof_tree *tree = &host->tree;

	raw_spin_lock_init(&sites->lock);
	sites->symbols = &host->capture->symbols;
	sites->tree = tree;
	tree->headroom = KPROF_BURST_NODES;
	if (kprof_tree_grow(tree) || kprof_arena_replenish(&sites->arena))
		return -ENOMEM;
	sites->last_resort = site_at(sites, tree->cut_markers[KPROF_PATH_TASK], NOWHERE);
	return 0;
}

void kprof_sites_destroy(struct kprof_sites *sites)
{
	kprof_arena_destroy(&sites->arena);
}
