// SPDX-License-Identifier: GPL-2.0
#include "clerk.h"

DEFINE_PER_CPU(struct kprof_clerk, kprof_clerk);

struct kprof_site *kprof_clerk_unwind(struct kprof_clerk *clerk, struct pt_regs *regs,
				      bool at_entry, u8 context, enum kprof_allocator allocator)
{
	struct kprof_chain *chain = &clerk->chain;
	bool fast = kprof_unwind(clerk->unwinder, regs, context >= KPROF_PATH_SOFTIRQ, chain), lasts;
	struct kprof_site *site;

	clerk->counts.slow_unwinds += !fast;
	if (at_entry)
		kprof_arch_mend_entry_chain(regs, chain);
	site = kprof_sites_find(&clerk->ledger->sites, chain, context, allocator, &lasts);
	if (fast && lasts)
		kprof_trails_lay(clerk->unwinder, chain, kprof_clerk_origin(regs, context), site);
	return site;
}
