// SPDX-License-Identifier: GPL-2.0
/* The rarer things that happen to a block. */
#include "ledger.h"

/* An address can be handed out again only if it was freed. */
void kprof_ledger_free_unseen(struct kprof_clerk *clerk, unsigned long key)
{
	struct kprof_block block;

	if (!kprof_live_take(kprof_live_home(&clerk->ledger->live, key), &block))
		return;
	clerk->counts.unseen_frees++;
	kprof_ledger_end(clerk, block, true);
}

static void put_back(struct kprof_clerk *clerk, unsigned long key, struct kprof_block block)
{
	struct kprof_home home = kprof_live_home(&clerk->ledger->live, key);

	kprof_ledger_free_unseen(clerk, key);
	if (!kprof_live_put(home, block))
		kprof_ledger_end(clerk, block, false);
}

/* A reallocated block keeps its site and its birth; only growth counts as allocated. */
void kprof_ledger_replace(struct kprof_clerk *clerk, struct kprof_block block,
			  struct kprof_grant grant)
{
	struct kprof_site *site = kprof_site_of(&clerk->ledger->sites, kprof_block_site(block));
	s64 growth = (s64)grant.requested - (s64)kprof_block_size(block);

	if (grant.requested > KPROF_BLOCK_MAX_SIZE) {
		kprof_ledger_end(clerk, block, false);
		return;
	}
	kprof_site_lock(site, &clerk->ledger->peak);
	site->requested_bytes += max(growth, 0LL);
	site->granted_bytes += grant.granted;
	kprof_site_grown(clerk, site, growth, local_clock());
	put_back(clerk, grant.key, kprof_block(site->id, grant.requested, block.birth_ns));
}

static struct kprof_home home_of_pages(struct kprof_ledger *ledger, unsigned long pfn,
				       unsigned int order)
{
	return kprof_live_home(&ledger->live, kprof_page_key(round_down(pfn, BIT(order)), order));
}

/*
 * The order of the live pages that hold these, or -1. Largest first: a split
 * puts the pieces in before it takes the whole out, so one or the other is met.
 */
static int find_holder(struct kprof_ledger *ledger, unsigned long pfn, int order)
{
	int holder;

	for (holder = __fls(READ_ONCE(ledger->orders) | 1); holder >= order; holder--) {
		struct kprof_home home = home_of_pages(ledger, pfn, holder);

		if (kprof_live_may_have(home) && kprof_live_peek(home).facts)
			return holder;
	}
	return -1;
}

/* Halves the whole down to the freed piece. The first of what is left stands for the block. */
static struct kprof_block split(struct kprof_clerk *clerk, struct kprof_block piece, int holder,
				unsigned long pfn, int order)
{
	bool needs_heir = !kprof_block_is_fragment(piece);
	u32 site = kprof_block_site(piece);

	while (holder-- > order) {
		bool is_heir = needs_heir && (pfn & BIT(holder) || holder == order);

		piece = kprof_block(site, PAGE_SIZE << holder, piece.birth_ns);
		piece.facts |= is_heir ? 0 : KPROF_BLOCK_FRAGMENT;
		put_back(clerk, home_of_pages(clerk->ledger, pfn ^ BIT(holder), holder).key, piece);
		needs_heir &= !is_heir;
		piece.facts |= KPROF_BLOCK_FRAGMENT;
	}
	return piece;
}

/* For pages that were not allocated as they are freed: split_page() and folio splits. */
void kprof_ledger_free_piece(struct kprof_clerk *clerk, unsigned long pfn, unsigned int order)
{
	struct kprof_ledger *ledger = clerk->ledger;
	struct kprof_block whole, piece;
	int holder;

	if (likely(find_holder(ledger, pfn, order) < 0))
		return;
	raw_spin_lock(&ledger->split_lock);
	holder = find_holder(ledger, pfn, order);
	if (holder >= 0) {
		struct kprof_home home = home_of_pages(ledger, pfn, holder);

		piece = split(clerk, kprof_live_peek(home), holder, pfn, order);
		kprof_live_take(home, &whole);
		kprof_ledger_end(clerk, piece, true);
	}
	raw_spin_unlock(&ledger->split_lock);
}

static void set_figure(struct kprof_site *site, enum kprof_figure figure, u64 weight, u64 count)
{
	WRITE_ONCE(site->leaves[figure]->weight, weight);
	WRITE_ONCE(site->leaves[figure]->count, count);
}

static void settle_site(struct kprof_site *site)
{
	u64 blocks = site->blocks[KPROF_SLAB] + site->blocks[KPROF_PAGES] +
		     site->blocks[KPROF_VMALLOC];
	s64 age = site->live.blocks * (local_clock() / KPROF_AGE_UNIT_NS) - site->birth_sum;

	set_figure(site, KPROF_FIGURE_TOTAL, site->requested_bytes, blocks);
	set_figure(site, KPROF_FIGURE_AT_END, site->live.bytes, site->live.blocks);
	set_figure(site, KPROF_FIGURE_AT_PEAK, site->at_peak.bytes, site->at_peak.blocks);
	set_figure(site, KPROF_FIGURE_MAX, site->most.bytes, site->most.blocks);
	set_figure(site, KPROF_FIGURE_GRANTED, site->granted_bytes, blocks);
	set_figure(site, KPROF_FIGURE_LIFETIME, site->lifetime_ns, site->lifetime_carry);
	set_figure(site, KPROF_FIGURE_FATES, max(age, 0LL), site->deaths);
	set_figure(site, KPROF_FIGURE_SOURCES, site->blocks[KPROF_VMALLOC],
		   site->blocks[KPROF_PAGES]);
}

void kprof_ledger_settle(struct kprof_ledger *ledger, struct kprof_clerk __percpu *clerks)
{
	struct kprof_site *site;

	/* Pairs with the release in site_at(). */
	for (site = smp_load_acquire(&ledger->sites.newest); site; site = site->older) {
		local_irq_disable();
		__this_cpu_write(clerks->busy, true);
		kprof_site_lock(site, &ledger->peak);
		settle_site(site);
		raw_spin_unlock(&site->lock);
		__this_cpu_write(clerks->busy, false);
		local_irq_enable();
		cond_resched();
	}
}
