// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/slab.h>

#include "clerk.h"
#include "probes.h"

/* Inlined, so that the chain begins in the allocator. */
static __always_inline void allocated(struct kprof_grant grant, unsigned int order)
{
	unsigned long flags;
	struct kprof_clerk *clerk = kprof_clerk_get(&flags);
	struct kprof_site *site;

	if (!clerk)
		return;
	kprof_arch_regs_here(&clerk->regs);
	site = kprof_clerk_find_site(clerk, &clerk->regs, false, grant.allocator);
	if (site) {
		if (order && !test_bit(order, &clerk->ledger->orders))
			set_bit(order, &clerk->ledger->orders);
		kprof_ledger_birth(clerk, site, grant);
	}
	kprof_clerk_put(clerk, flags);
}

static void on_kmalloc(void *unused, unsigned long caller, const void *pointer, size_t requested,
		       size_t granted, gfp_t gfp, int node)
{
	if (!ZERO_OR_NULL_PTR(pointer))
		allocated((struct kprof_grant){ (unsigned long)pointer, requested, granted, KPROF_SLAB }, 0);
}

static void on_cache_alloc(void *unused, unsigned long caller, const void *pointer,
			   struct kmem_cache *cache, gfp_t gfp, int node)
{
	size_t size = kmem_cache_size(cache);

	if (pointer)
		allocated((struct kprof_grant){ (unsigned long)pointer, size, size, KPROF_SLAB }, 0);
}

static void on_page_alloc(void *unused, struct page *page, unsigned int order, gfp_t gfp,
			  int migratetype)
{
	if (page)
		allocated(kprof_page_grant(page, order), order);
}

static void on_kfree(void *unused, unsigned long caller, const void *pointer)
{
	kprof_clerk_free(pointer);
}

static void on_cache_free(void *unused, unsigned long caller, const void *pointer,
			  const struct kmem_cache *cache)
{
	kprof_clerk_free(pointer);
}

static void on_page_free(void *unused, struct page *page, unsigned int order)
{
	unsigned long flags, pfn = page_to_pfn(page);
	struct kprof_clerk *clerk = kprof_clerk_get(&flags);

	if (!clerk)
		return;
	if (!kprof_ledger_free(clerk, kprof_page_key(pfn, order)))
		kprof_ledger_free_piece(clerk, pfn, order);
	kprof_clerk_put(clerk, flags);
}

static struct kprof_probe probes[] = {
	{ "kfree", on_kfree },
	{ "kmem_cache_free", on_cache_free },
	{ "mm_page_free", on_page_free },
	{ "kmalloc", on_kmalloc },
	{ "kmem_cache_alloc", on_cache_alloc },
	{ "mm_page_alloc", on_page_alloc },
};

int kprof_alloc_events_attach(void)
{
	return kprof_probes_attach(probes, ARRAY_SIZE(probes));
}

void kprof_alloc_events_detach(void)
{
	kprof_probes_detach(probes, ARRAY_SIZE(probes));
}
