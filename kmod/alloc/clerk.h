/* SPDX-License-Identifier: GPL-2.0 */
/* How a probe reaches the ledger. */
#ifndef KPROF_CLERK_H
#define KPROF_CLERK_H

#include "../arch/here.h"
#include "ledger.h"

/* Has a ledger while a capture runs. Probes may outlast that; see leave.h. */
DECLARE_PER_CPU(struct kprof_clerk, kprof_clerk);

struct kprof_site *kprof_clerk_unwind(struct kprof_clerk *clerk, struct pt_regs *regs,
				      bool at_entry, u8 context, enum kprof_allocator allocator);

/* Unless the result is NULL, interrupts stay off until kprof_clerk_put(). */
static __always_inline struct kprof_clerk *kprof_clerk_get(unsigned long *flags)
{
	struct kprof_clerk *clerk;

	local_irq_save(*flags);
	clerk = this_cpu_ptr(&kprof_clerk);
	if (likely(READ_ONCE(clerk->ledger) && !clerk->busy && !in_nmi())) {
		clerk->busy = true;
		return clerk;
	}
	clerk->counts.missed += !!clerk->ledger;
	local_irq_restore(*flags);
	return NULL;
}

static __always_inline void kprof_clerk_put(struct kprof_clerk *clerk, unsigned long flags)
{
	clerk->busy = false;
	local_irq_restore(flags);
}

static __always_inline void kprof_clerk_free(const void *pointer)
{
	unsigned long flags;
	struct kprof_clerk *clerk = pointer ? kprof_clerk_get(&flags) : NULL;

	if (clerk) {
		kprof_ledger_free(clerk, (unsigned long)pointer);
		kprof_clerk_put(clerk, flags);
	}
}

static __always_inline bool kprof_clerk_is_own_task(const struct kprof_clerk *clerk)
{
	const char *name = clerk->ledger->own_name;

	return !__builtin_memcmp(current->comm, name, sizeof(u64)) && *name &&
	       !strncmp(current->comm, name, TASK_COMM_LEN);
}

/* The PC stands for the allocator. The bits shifted out are the same in all code. */
static __always_inline unsigned long kprof_clerk_origin(struct pt_regs *regs, u8 context)
{
	return instruction_pointer(regs) << 3 | context;
}

/* The site of the allocation that @regs are in, or NULL if it is not to be counted. */
static __always_inline struct kprof_site *kprof_clerk_find_site(struct kprof_clerk *clerk,
								struct pt_regs *regs, bool at_entry,
								enum kprof_allocator allocator)
{
	u8 context = KPROF_PATH_TASK;
	struct kprof_site *site;

	if (!clerk->cpu || !kprof_scope_covers(&clerk->cpu->capture->scope, current))
		return NULL;
	if (unlikely(!in_task()))
		context = in_hardirq() ? KPROF_PATH_HARDIRQ : KPROF_PATH_SOFTIRQ;
	else if (unlikely(current->flags & PF_KTHREAD))
		context = KPROF_PATH_KTHREAD;
	else if (unlikely(kprof_clerk_is_own_task(clerk)))
		return NULL;

	site = kprof_trails_follow(clerk->unwinder, regs, context >= KPROF_PATH_SOFTIRQ,
				   kprof_clerk_origin(regs, context));
	return likely(site != KPROF_NO_TRAIL) ? site :
		kprof_clerk_unwind(clerk, regs, at_entry, context, allocator);
}

#endif
