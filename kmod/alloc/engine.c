// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/sizes.h>
#include <net/netlink.h>

#include "../leave.h"
#include "alloc.h"
#include "clerk.h"
#include "probes.h"

#define MAX_DEFAULT_LIVE	(8 * 1000 * 1000)

/* These need kprof_lock, or are fixed while the capture runs. */
static struct kprof_ledger *ledger;
static u64 start_ns;

static void unhook(void)
{
	kprof_alloc_returns_detach();
	kprof_alloc_frees_detach();
}

static int create_ledger(struct kprof_capture *capture, const struct kprof_request *request)
{
	u64 memory = (u64)totalram_pages() << PAGE_SHIFT;

	capture->max_live = request->max_live ?: min_t(u64, memory / SZ_1K, MAX_DEFAULT_LIVE);
	if (kprof_live_bytes(capture->max_live) > memory / 4)
		return kprof_refuse(request->extack, NULL, -ERANGE,
				    "--max-live would take over a quarter of the memory, at 43 bytes a block");
	ledger = vzalloc(sizeof(*ledger));
	if (!ledger)
		return -ENOMEM;
	raw_spin_lock_init(&ledger->split_lock);
	if (request->own_name)
		nla_strscpy(ledger->own_name, request->own_name, sizeof(ledger->own_name));
	if (kprof_live_init(&ledger->live, capture->max_live)) {
		vfree(ledger);
		return -ENOMEM;
	}
	return 0;
}

static void destroy_ledger(void)
{
	kprof_sites_destroy(&ledger->sites);
	kprof_live_destroy(&ledger->live);
	vfree(ledger);
}

static int alloc_attach(struct kprof_capture *capture, const struct kprof_request *request)
{
	unsigned int id;
	int err = kprof_leave_check(request->extack) ?: create_ledger(capture, request);

	if (err)
		return err;
	err = kprof_alloc_frees_attach() ?: kprof_alloc_returns_attach() ?:
	      kprof_alloc_events_attach();
	if (err) {
		if (err != -ENOMEM)
			NL_SET_ERR_MSG(request->extack,
				       "ftrace or kprobes refused to hook the allocators; is the sysctl kernel.ftrace_enabled 1?");
		kprof_leave_ftrace(unhook);
		destroy_ledger();
		return err;
	}

	start_ns = local_clock();
	/* Every CPU sees frees, whether or not the capture covers it. */
	for_each_possible_cpu(id) {
		struct kprof_clerk *clerk = per_cpu_ptr(&kprof_clerk, id);

		*clerk = (struct kprof_clerk){ .last_stamp = id };
		/* A probe that sees the ledger must see the rest: the dependent load pairs with this. */
		smp_store_release(&clerk->ledger, ledger);
	}
	return 0;
}

static int alloc_cpu_arm(struct kprof_cpu *cpu)
{
	per_cpu(kprof_clerk, cpu->id).unwinder = cpu->unwinder;
	return ledger->sites.last_resort ? 0 : kprof_sites_init(&ledger->sites, cpu);
}

static void alloc_cpu_start(struct kprof_cpu *cpu)
{
	this_cpu_write(kprof_clerk.cpu, cpu);
}

static void alloc_cpu_stop(struct kprof_cpu *cpu)
{
	this_cpu_write(kprof_clerk.cpu, NULL);
}

/* All counts go with the CPU whose tree has the sites. */
static void alloc_settle(struct kprof_capture *capture)
{
	struct kprof_cpu *host = container_of(ledger->sites.tree, struct kprof_cpu, tree);
	struct kprof_alloc_counts sum = { .missed = kprof_alloc_returns_missed() };
	unsigned int id;

	kprof_ledger_settle(ledger, &kprof_clerk);
	host->tree.cut = 0;
	for_each_possible_cpu(id) {
		const struct kprof_clerk *clerk = per_cpu_ptr(&kprof_clerk, id);

		sum.allocations += READ_ONCE(clerk->counts.allocations);
		sum.frees += READ_ONCE(clerk->counts.frees);
		sum.untracked += READ_ONCE(clerk->counts.untracked);
		sum.missed += READ_ONCE(clerk->counts.missed);
		sum.unseen_frees += READ_ONCE(clerk->counts.unseen_frees);
		sum.slow_unwinds += READ_ONCE(clerk->counts.slow_unwinds);
		host->tree.cut += READ_ONCE(clerk->cut);
	}
	sum.peak_ns = max_t(s64, READ_ONCE(ledger->peak.time_ns) - start_ns, 0);
	host->allocs = sum;
	host->engine_bytes = sizeof(*ledger) + kprof_live_bytes(capture->max_live) +
			     kprof_arena_bytes(&ledger->sites.arena);
}

static void alloc_cpu_report(struct kprof_cpu *cpu, struct kprof_cpu_row *row)
{
	row->allocs = cpu->allocs;
	row->memory_bytes += cpu->engine_bytes;
}

static void alloc_replenish(void)
{
	kprof_arena_replenish(&ledger->sites.arena);
}

static void alloc_detach(struct kprof_capture *capture)
{
	unsigned int id;

	for_each_possible_cpu(id)
		WRITE_ONCE(per_cpu(kprof_clerk, id).ledger, NULL);
	synchronize_rcu();
	if (ledger->sites.last_resort)
		alloc_settle(capture);
	destroy_ledger();
	kprof_alloc_events_detach();
	kprof_leave_ftrace(unhook);
}

const struct kprof_engine kprof_alloc_engine = {
	.attach = alloc_attach,
	.cpu_arm = alloc_cpu_arm,
	.cpu_start = alloc_cpu_start,
	.cpu_stop = alloc_cpu_stop,
	.cpu_report = alloc_cpu_report,
	.settle = alloc_settle,
	.replenish = alloc_replenish,
	.detach = alloc_detach,
};
