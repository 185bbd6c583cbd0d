// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/rculist_nulls.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "../memory.h"
#include "pool.h"

#define BUCKET_BITS	12
/* Enough for the forks of a few milliseconds, which is how long a refill may take to start. */
#define MIN_SPARES	256

/*
 * A stack may pass to another task while a lookup is on it, but is freed only
 * after a grace period, so lookups take no lock. The lock is taken once when a
 * task is first seen and once when it dies.
 */
static DEFINE_RAW_SPINLOCK(pool_lock);	/* changes to the buckets; the rest */
static struct hlist_nulls_head *buckets;
static LLIST_HEAD(spares);
static unsigned int spare_count;
static unsigned int claimed_count;

static unsigned int bucket_of(const struct task_struct *task)
{
	return hash_ptr(task, BUCKET_BITS);
}

struct kprof_shadow *kprof_pool_find(const struct task_struct *task)
{
	struct hlist_nulls_head *table = READ_ONCE(buckets);
	unsigned int bucket = bucket_of(task);
	struct hlist_nulls_node *position;
	struct kprof_shadow *shadow;

	if (!table)
		return NULL;
	do {
		hlist_nulls_for_each_entry_rcu(shadow, position, &table[bucket], link)
			if (READ_ONCE(shadow->task) == task)
				return shadow;
	} while (get_nulls_value(position) != bucket);
	return NULL;
}

static unsigned int spares_wanted(void)
{
	return MIN_SPARES + READ_ONCE(claimed_count) / 4;
}

static void add_spare(struct kprof_shadow *shadow)
{
	lockdep_assert_held(&pool_lock);
	__llist_add(&shadow->pool_link, &spares);
	spare_count++;
}

static void unclaim(struct kprof_shadow *shadow)
{
	WRITE_ONCE(shadow->task, NULL);
	hlist_nulls_del_rcu(&shadow->link);
	claimed_count--;
	add_spare(shadow);
}

/* Returns an empty stack, or NULL if there is no spare. */
struct kprof_shadow *kprof_pool_claim(struct task_struct *task, struct irq_work *running_low)
{
	struct kprof_shadow *shadow = NULL;

	raw_spin_lock(&pool_lock);
	if (spare_count) {
		shadow = llist_entry(llist_del_first(&spares), struct kprof_shadow, pool_link);
		spare_count--;
		claimed_count++;
		shadow->top = shadow->frames;
		shadow->top->slot = KPROF_SLOT_HAS_ROLE;
		shadow->top->role = KPROF_FRAME_ROOT;
		shadow->tree = NULL;
		shadow->overhead = 0;
		WRITE_ONCE(shadow->task, task);
		hlist_nulls_add_head_rcu(&shadow->link, &buckets[bucket_of(task)]);
	}
	raw_spin_unlock(&pool_lock);

	if (READ_ONCE(spare_count) < spares_wanted() * 3 / 4)
		irq_work_queue(running_low);
	return shadow;
}

void kprof_pool_release(struct kprof_shadow *shadow)
{
	raw_spin_lock(&pool_lock);
	/* kprof_pool_trim() may have come first. */
	if (shadow->task)
		unclaim(shadow);
	raw_spin_unlock(&pool_lock);
}

static int fill(unsigned int count)
{
	while (READ_ONCE(spare_count) < count) {
		struct kprof_shadow *shadow = NULL;

		if (kprof_memory_can_spare(sizeof(*shadow)))
			shadow = kvmalloc(sizeof(*shadow), GFP_KERNEL | __GFP_NOWARN);
		if (!shadow)
			return -ENOMEM;
		shadow->task = NULL;
		raw_spin_lock_irq(&pool_lock);
		add_spare(shadow);
		raw_spin_unlock_irq(&pool_lock);
	}
	return 0;
}

void kprof_pool_replenish(void)
{
	fill(spares_wanted());
}

/* Has a stack ready for every thread, as they may all wake at once. Undone by trimming. */
int kprof_pool_open(void)
{
	struct task_struct *process;
	unsigned int threads = 0, i;

	if (!buckets) {
		struct hlist_nulls_head *table = kvcalloc(BIT(BUCKET_BITS), sizeof(*table),
							  GFP_KERNEL);

		if (!table)
			return -ENOMEM;
		for (i = 0; i < BIT(BUCKET_BITS); i++)
			INIT_HLIST_NULLS_HEAD(&table[i], i);
		/* Pairs with the dependent load in kprof_pool_find(). */
		smp_store_release(&buckets, table);
	}

	rcu_read_lock();
	for_each_process(process)
		threads += get_nr_threads(process);
	rcu_read_unlock();
	return fill(threads + num_online_cpus() + MIN_SPARES);
}

static bool has_armed_frame(const struct kprof_shadow *shadow)
{
	const struct kprof_frame *frame;

	for (frame = shadow->frames; frame <= shadow->top; frame++)
		if (kprof_frame_is_armed(frame))
			return true;
	return false;
}

static void trim_bucket(struct hlist_nulls_head *bucket)
{
	struct hlist_nulls_node *position;
	struct kprof_shadow *shadow;

	raw_spin_lock_irq(&pool_lock);
	/* Deletion leaves the forward link intact. */
	hlist_nulls_for_each_entry(shadow, position, bucket, link) {
		shadow->tree = NULL;
		if (!has_armed_frame(shadow))
			unclaim(shadow);
	}
	raw_spin_unlock_irq(&pool_lock);
}

/*
 * Frees every stack that has no armed frame and returns whether that was all
 * of them. No CPU may be hooking.
 */
bool kprof_pool_trim(void)
{
	struct hlist_nulls_head *table = buckets;
	struct kprof_shadow *shadow, *next;
	struct llist_node *unused;
	bool empty;
	unsigned int i;

	for (i = 0; table && i < BIT(BUCKET_BITS); i++)
		trim_bucket(&table[i]);

	raw_spin_lock_irq(&pool_lock);
	unused = __llist_del_all(&spares);
	spare_count = 0;
	empty = !claimed_count;
	raw_spin_unlock_irq(&pool_lock);
	if (empty)
		WRITE_ONCE(buckets, NULL);

	synchronize_rcu();
	llist_for_each_entry_safe(shadow, next, unused, pool_link)
		kvfree(shadow);
	if (empty)
		kvfree(table);
	return empty;
}
