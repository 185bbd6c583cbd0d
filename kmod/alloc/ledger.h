/* SPDX-License-Identifier: GPL-2.0 */
/* The account of every block: births and deaths change a site's figures and the total. */
#ifndef KPROF_LEDGER_H
#define KPROF_LEDGER_H

#include <linux/mm.h>
#include <linux/sched/clock.h>

#include "../trails.h"
#include "live.h"
#include "sites.h"

/*
 * What each site held at the total's peak is found without visiting the sites:
 * each new peak gets a new stamp, and a site that is about to change under a
 * stamp that it has not seen knows that it is as it was at that peak.
 */
struct kprof_peak {
	atomic64_t live_bytes;
	s64 bytes;
	u64 stamp;
	u64 time_ns;
};

struct kprof_ledger {
	struct kprof_live live;
	/* Of kprofctl, which would otherwise head the leaks at every stop. */
	char own_name[TASK_COMM_LEN] __aligned(sizeof(u64));
	unsigned long orders;		/* a bit for each order of pages that it has seen */
	raw_spinlock_t split_lock;	/* replacing pages by their pieces */
	struct kprof_peak peak ____cacheline_aligned;
	struct kprof_sites sites ____cacheline_aligned;
};

/* One CPU's part. It is used with interrupts off, and only while @busy is set. */
struct kprof_clerk {
	struct kprof_ledger *ledger;
	struct kprof_cpu *cpu;		/* NULL where allocations are not counted */
	struct kprof_unwinder *unwinder;
	bool busy;
	u64 last_stamp;
	struct kprof_alloc_counts counts;
	u64 cut;
	struct pt_regs regs;
	struct kprof_chain chain;
};

/* What an allocator gave. */
struct kprof_grant {
	unsigned long key;
	size_t requested;
	size_t granted;
	enum kprof_allocator allocator;
};

void kprof_ledger_replace(struct kprof_clerk *clerk, struct kprof_block block,
			  struct kprof_grant grant);
void kprof_ledger_free_piece(struct kprof_clerk *clerk, unsigned long pfn, unsigned int order);
void kprof_ledger_free_unseen(struct kprof_clerk *clerk, unsigned long key);
/* Copies each site's figures to its leaves. Sleeps. */
void kprof_ledger_settle(struct kprof_ledger *ledger, struct kprof_clerk __percpu *clerks);

/* Odd, unlike any pointer to a block. */
static __always_inline unsigned long kprof_page_key(unsigned long pfn, unsigned int order)
{
	return pfn << 8 | order << 1 | 1;
}

static __always_inline struct kprof_grant kprof_page_grant(struct page *page, unsigned int order)
{
	return (struct kprof_grant){
		kprof_page_key(page_to_pfn(page), order), PAGE_SIZE << order, PAGE_SIZE << order,
		KPROF_PAGES
	};
}

static __always_inline void kprof_site_lock(struct kprof_site *site, const struct kprof_peak *peak)
{
	u64 stamp;

	raw_spin_lock(&site->lock);
	stamp = READ_ONCE(peak->stamp);
	if (site->peak_stamp != stamp) {
		site->peak_stamp = stamp;
		site->at_peak = site->live;
	}
}

/* Unlocks @site, which has just gained @bytes. */
static __always_inline void kprof_site_grown(struct kprof_clerk *clerk, struct kprof_site *site,
					     s64 bytes, u64 now_ns)
{
	struct kprof_peak *peak = &clerk->ledger->peak;
	s64 total = atomic64_add_return_relaxed(bytes, &peak->live_bytes);

	site->live.bytes += bytes;
	if (site->live.bytes > site->most.bytes)
		site->most = site->live;
	/* A race can cost the peak only what other CPUs allocate at that very moment. */
	if (total >= READ_ONCE(peak->bytes)) {
		clerk->last_stamp += KPROF_MAX_CPUS;
		WRITE_ONCE(peak->bytes, total);
		WRITE_ONCE(peak->stamp, clerk->last_stamp);
		WRITE_ONCE(peak->time_ns, now_ns);
	}
	raw_spin_unlock(&site->lock);
}

static __always_inline void kprof_ledger_birth(struct kprof_clerk *clerk, struct kprof_site *site,
					       struct kprof_grant grant)
{
	struct kprof_block block = kprof_block(site->id, grant.requested, local_clock());
	struct kprof_ledger *ledger = clerk->ledger;
	struct kprof_home home = kprof_live_home(&ledger->live, grant.key);
	bool tracked;

	if (unlikely(kprof_live_may_have(home)))
		kprof_ledger_free_unseen(clerk, grant.key);
	tracked = likely(grant.requested <= KPROF_BLOCK_MAX_SIZE) && kprof_live_put(home, block);
	clerk->counts.allocations++;
	clerk->cut += site->cut;

	kprof_site_lock(site, &ledger->peak);
	site->requested_bytes += grant.requested;
	site->granted_bytes += grant.granted;
	site->blocks[grant.allocator]++;
	if (unlikely(!tracked)) {
		clerk->counts.untracked++;
		raw_spin_unlock(&site->lock);
		return;
	}
	site->live.blocks++;
	site->birth_sum += block.birth_ns / KPROF_AGE_UNIT_NS;
	kprof_site_grown(clerk, site, grant.requested, block.birth_ns);
}

/* Of a block that is out of the live table. Only one that was @freed has a lifetime. */
static __always_inline void kprof_ledger_end(struct kprof_clerk *clerk, struct kprof_block block,
					     bool freed)
{
	struct kprof_ledger *ledger = clerk->ledger;
	struct kprof_site *site = kprof_site_of(&ledger->sites, kprof_block_site(block));
	s64 lifetime_ns = local_clock() - block.birth_ns;

	kprof_site_lock(site, &ledger->peak);
	site->live.bytes -= kprof_block_size(block);
	atomic64_sub(kprof_block_size(block), &ledger->peak.live_bytes);
	if (likely(!kprof_block_is_fragment(block))) {
		site->live.blocks--;
		site->birth_sum -= block.birth_ns / KPROF_AGE_UNIT_NS;
		if (freed) {
			site->deaths++;
			/* The clocks of two CPUs can differ a little. */
			site->lifetime_ns += max(lifetime_ns, 0LL);
			site->lifetime_carry += site->lifetime_ns >> KPROF_LIFETIME_SHIFT;
			site->lifetime_ns &= BIT_ULL(KPROF_LIFETIME_SHIFT) - 1;
			clerk->counts.frees++;
		} else {
			clerk->counts.untracked++;
		}
	}
	raw_spin_unlock(&site->lock);
}

/* Returns whether the block was known. */
static __always_inline bool kprof_ledger_free(struct kprof_clerk *clerk, unsigned long key)
{
	struct kprof_block block;

	if (!kprof_live_take(kprof_live_home(&clerk->ledger->live, key), &block))
		return false;
	kprof_ledger_end(clerk, block, true);
	return true;
}

#endif
