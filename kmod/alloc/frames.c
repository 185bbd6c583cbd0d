// SPDX-License-Identifier: GPL-2.0
#include <linux/glob.h>
#include <linux/hash.h>

#include "frames.h"

enum role {
	CALLER,
	WRAPPER,	/* passes a request on */
	SLAB,		/* the same, but pages that it takes are its own */
	OWNER,		/* what it takes is its own, or is counted when it returns */
	RECLAIM,	/* what it runs does not work for the allocator that called it */
};

/* The first match counts. A wrapper that is missing here is only one more frame. */
static const struct {
	const char *glob;
	enum role role;
} roles[] = {
	{ "__vmalloc_node_range*", OWNER },
	{ "[kv]realloc*", OWNER },
	{ "kmem_cache_alloc_bulk*", OWNER },
	{ "*alloc_pages_bulk*mempolicy*", WRAPPER },
	{ "alloc_pages_bulk*", OWNER },
	{ "__alloc_pages_bulk*", OWNER },
	{ "allocate_slab*", OWNER },
	{ "new_slab*", OWNER },

	{ "kmalloc_*trace*", SLAB },
	{ "kmalloc_large*", SLAB },
	{ "_*kmalloc*_noprof*", SLAB },
	{ "__kmalloc*", SLAB },
	{ "__do_kmalloc*", SLAB },
	{ "*kvmalloc_node*", SLAB },
	{ "kmem_cache_alloc*", SLAB },
	{ "__kmem_cache_alloc*", SLAB },
	{ "kmem_cache_*_sheaf*", SLAB },
	{ "kmem_cache_free*", SLAB },
	{ "kfree", SLAB },
	{ "kvfree_call_rcu*", SLAB },

	{ "__traceiter_*", WRAPPER },
	{ "alloc_pages*", WRAPPER },
	{ "__alloc_pages*", WRAPPER },
	{ "alloc_frozen_pages*", WRAPPER },
	{ "__alloc_frozen_pages*", WRAPPER },
	{ "alloc_page_interleave*", WRAPPER },
	{ "*get_free_pages*", WRAPPER },
	{ "get_zeroed_page*", WRAPPER },
	{ "folio_alloc*", WRAPPER },
	{ "__folio_alloc*", WRAPPER },
	{ "vma_alloc_folio*", WRAPPER },
	{ "v[mzc]alloc*", WRAPPER },
	{ "__v[mc]alloc*", WRAPPER },
	{ "kvrealloc*", WRAPPER },

	{ "try_to_free_*pages*", RECLAIM },
	{ "try_to_compact_pages*", RECLAIM },
};

static enum role look_up(char *name, unsigned long address)
{
	unsigned int i;

	sprint_symbol_no_offset(name, address);
	/* A module's name follows in brackets. */
	if (strchr(name, '['))
		return CALLER;
	for (i = 0; i < ARRAY_SIZE(roles); i++)
		if (glob_match(roles[i].glob, name))
			return roles[i].role;
	return CALLER;
}

/* Text that comes and goes is always a CALLER, so the cache never goes stale. */
static enum role role_of(struct kprof_frames *frames, unsigned long address)
{
	u32 index = hash_long(address, KPROF_FRAME_CACHE_BITS);

	if (within_module_core(address, THIS_MODULE))
		return OWNER;
	if (frames->addresses[index] != address) {
		frames->addresses[index] = address;
		frames->roles[index] = look_up(frames->name, address);
	}
	return frames->roles[index];
}

int kprof_frames_find_caller(struct kprof_frames *frames, const struct kprof_chain *chain,
			     enum kprof_allocator allocator)
{
	unsigned int caller = chain->depth, i;

	for (i = 0; i < chain->depth; i++) {
		enum role role = role_of(frames, chain->callers[i] - 1);

		if (role == OWNER || (role == SLAB && (i > caller || allocator == KPROF_PAGES)))
			return -1;
		if (role == CALLER || role == RECLAIM)
			caller = min(caller, i);
		if (role == RECLAIM)
			break;
	}
	return caller;
}
