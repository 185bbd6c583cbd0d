// SPDX-License-Identifier: GPL-2.0
/*
 * Each call's site is found at its entry, while the stack is as its caller left
 * it. frames.c keeps what these functions allocate inside from being counted.
 */
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "clerk.h"
#include "probes.h"

/* Of a page array, from its first empty slot. Later ones are taken to be empty too. */
#define SLOTS_REMEMBERED 512

struct call {
	struct kprof_site *site;
	size_t size;
	union {
		struct {
			void **objects;
			size_t object_count;
		};
		struct {
			struct list_head *list;
			struct page **array;
			DECLARE_BITMAP(was_full, SLOTS_REMEMBERED);
		};
		struct {
			unsigned long old_key;	/* 0 unless the block was live */
			struct kprof_block old;
		};
	};
};

struct hook {
	struct kretprobe probe;
	const char *names[3];		/* over the years; the first that exists */
	bool optional;
	enum kprof_allocator allocator;
	/* Returns whether to see the return even without a site. */
	bool (*enter)(struct kprof_clerk *clerk, struct call *call, struct pt_regs *regs);
	void (*leave)(struct kprof_clerk *clerk, struct call *call, unsigned long result);
};

static bool enter_vmalloc(struct kprof_clerk *clerk, struct call *call, struct pt_regs *regs)
{
	call->size = regs_get_kernel_argument(regs, 0);
	return false;
}

static struct kprof_grant grant_of(unsigned long address, size_t size)
{
	if (is_vmalloc_addr((void *)address))
		return (struct kprof_grant){ address, size, PAGE_ALIGN(size), KPROF_VMALLOC };
	return (struct kprof_grant){ address, size, kmalloc_size_roundup(size), KPROF_SLAB };
}

static void leave_vmalloc(struct kprof_clerk *clerk, struct call *call, unsigned long result)
{
	if (!ZERO_OR_NULL_PTR(result))
		kprof_ledger_birth(clerk, call->site, grant_of(result, call->size));
}

/* The block is out of the table meanwhile, so the free of its old place goes unnoticed. */
static bool enter_realloc(struct kprof_clerk *clerk, struct call *call, struct pt_regs *regs)
{
	unsigned long key = regs_get_kernel_argument(regs, 0);

	call->size = regs_get_kernel_argument(regs, 1);
	call->old_key = 0;
	if (ZERO_OR_NULL_PTR(key) || !call->size)
		return false;
	/* A block that is older than the capture stays so. */
	call->site = NULL;
	if (kprof_live_take(kprof_live_home(&clerk->ledger->live, key), &call->old))
		call->old_key = key;
	return call->old_key;
}

static void leave_realloc(struct kprof_clerk *clerk, struct call *call, unsigned long result)
{
	struct kprof_grant before, after;

	if (!call->old_key) {
		leave_vmalloc(clerk, call, result);
		return;
	}
	before = grant_of(call->old_key, kprof_block_size(call->old));
	after = result ? grant_of(result, call->size) : before;
	after.granted -= min(after.granted, before.granted);
	kprof_ledger_replace(clerk, call->old, after);
}

static bool enter_slab_bulk(struct kprof_clerk *clerk, struct call *call, struct pt_regs *regs)
{
	call->size = kmem_cache_size((struct kmem_cache *)regs_get_kernel_argument(regs, 0));
	call->object_count = regs_get_kernel_argument(regs, 2);
	call->objects = (void **)regs_get_kernel_argument(regs, 3);
	return false;
}

/* It gives all or none, and says which in an int or, later, a bool. */
static void leave_slab_bulk(struct kprof_clerk *clerk, struct call *call, unsigned long result)
{
	size_t i;

	if (sizeof(kmem_cache_alloc_bulk(NULL, 0, 0, NULL)) == sizeof(bool) ? !(u8)result : !(u32)result)
		return;
	for (i = 0; i < call->object_count; i++)
		kprof_ledger_birth(clerk, call->site, (struct kprof_grant){
			(unsigned long)call->objects[i], call->size, call->size, KPROF_SLAB
		});
}

/* It fills only the empty slots of an array. */
static bool enter_page_bulk(struct kprof_clerk *clerk, struct call *call, struct pt_regs *regs)
{
	size_t i;

	call->size = max_t(int, regs_get_kernel_argument(regs, 3), 0);
	call->list = KPROF_PAGE_BULK_HAS_LIST ? (void *)regs_get_kernel_argument(regs, 4) : NULL;
	call->array = (void *)regs_get_kernel_argument(regs, 4 + KPROF_PAGE_BULK_HAS_LIST);
	if (call->list || !call->site)
		return false;
	for (; call->size && *call->array; call->size--)
		call->array++;
	for (i = 0; i < min_t(size_t, call->size, SLOTS_REMEMBERED); i++)
		__assign_bit(i, call->was_full, call->array[i]);
	return false;
}

static void leave_page_bulk(struct kprof_clerk *clerk, struct call *call, unsigned long result)
{
	struct page *page;
	size_t i;

	if (call->list) {
		list_for_each_entry(page, call->list, lru) {
			if (!result--)
				break;
			kprof_ledger_birth(clerk, call->site, kprof_page_grant(page, 0));
		}
		return;
	}
	for (i = 0; i < call->size; i++)
		if (call->array[i] && (i >= SLOTS_REMEMBERED || !test_bit(i, call->was_full)))
			kprof_ledger_birth(clerk, call->site, kprof_page_grant(call->array[i], 0));
}

static struct hook hooks[] = {
	{
		.names = { "__vmalloc_node_range_noprof", "__vmalloc_node_range" },
		.allocator = KPROF_VMALLOC,
		.enter = enter_vmalloc,
		.leave = leave_vmalloc,
	}, {
		.names = { "krealloc_node_align_noprof", "krealloc_noprof", "krealloc" },
		.allocator = KPROF_SLAB,
		.enter = enter_realloc,
		.leave = leave_realloc,
	}, {
		.names = { "vrealloc_node_align_noprof", "vrealloc_noprof" },
		.optional = true,
		.allocator = KPROF_VMALLOC,
		.enter = enter_realloc,
		.leave = leave_realloc,
	}, {
		.names = { "kmem_cache_alloc_bulk_noprof", "kmem_cache_alloc_bulk" },
		.allocator = KPROF_SLAB,
		.enter = enter_slab_bulk,
		.leave = leave_slab_bulk,
	}, {
		.names = { "alloc_pages_bulk_noprof", "__alloc_pages_bulk" },
		.allocator = KPROF_PAGES,
		.enter = enter_page_bulk,
		.leave = leave_page_bulk,
	},
};

static struct kretprobe *attached[ARRAY_SIZE(hooks)];
static unsigned int attached_count;

/* NULL once the probe has been removed. */
static const struct hook *hook_of(struct kretprobe_instance *instance)
{
	struct kretprobe *probe = get_kretprobe(instance);

	return probe ? container_of(probe, struct hook, probe) : NULL;
}

static int on_entry(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct hook *hook = hook_of(instance);
	struct call *call = (void *)instance->data;
	unsigned long flags;
	struct kprof_clerk *clerk = hook ? kprof_clerk_get(&flags) : NULL;
	bool wanted;

	if (!clerk)
		return 1;
	call->site = kprof_clerk_find_site(clerk, regs, true, hook->allocator);
	wanted = hook->enter(clerk, call, regs) || call->site;
	kprof_clerk_put(clerk, flags);
	return !wanted;
}

static int on_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct hook *hook = hook_of(instance);
	unsigned long flags;
	struct kprof_clerk *clerk = hook ? kprof_clerk_get(&flags) : NULL;

	if (clerk) {
		hook->leave(clerk, (void *)instance->data, regs_return_value(regs));
		kprof_clerk_put(clerk, flags);
	}
	return 0;
}

static int attach(struct hook *hook)
{
	int err = -ENOENT;
	unsigned int i;

	for (i = 0; err == -ENOENT && i < ARRAY_SIZE(hook->names) && hook->names[i]; i++) {
		hook->probe = (struct kretprobe){
			.kp.symbol_name = hook->names[i],
			.entry_handler = on_entry,
			.handler = on_return,
			.data_size = sizeof(struct call),
			/* Under memory pressure, many tasks sleep in these calls at once. */
			.maxactive = 256 + 4 * num_possible_cpus(),
		};
		err = register_kretprobe(&hook->probe);
	}
	if (!err)
		attached[attached_count++] = &hook->probe;
	return err == -ENOENT && hook->optional ? 0 : err;
}

int kprof_alloc_returns_attach(void)
{
	unsigned int i;
	int err = 0;

	for (i = 0; !err && i < ARRAY_SIZE(hooks); i++)
		err = attach(&hooks[i]);
	return err;
}

/* Also undoes an attach that failed. */
void kprof_alloc_returns_detach(void)
{
	unregister_kretprobes(attached, attached_count);
	attached_count = 0;
}

u64 kprof_alloc_returns_missed(void)
{
	unsigned int i;
	u64 missed = 0;

	for (i = 0; i < attached_count; i++)
		missed += attached[i]->nmissed + attached[i]->kp.nmissed;
	return missed;
}
