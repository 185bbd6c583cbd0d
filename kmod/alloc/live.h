/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The live blocks: a hash table of fixed size that takes no lock. The
 * allocators order all that happens to one key, so operations race only for
 * slots, which they claim in their bucket's tags.
 *
 *	 63         40 39    32       7     0
 *	|   passed    | tag 4 | ... | tag 0 |      a tag is 0, or 0x80 and 7 bits of hash
 *
 * Passed counts the blocks that found this bucket full and went on to a later
 * one. While it is 0, a search ends here.
 */
#ifndef KPROF_LIVE_H
#define KPROF_LIVE_H

#include <linux/atomic.h>
#include <linux/bitops.h>
#include <linux/hash.h>

#define KPROF_BUCKET_SLOTS	5
#define KPROF_TAG_ONES		0x0101010101ULL
#define KPROF_TAG_TOPS		(KPROF_TAG_ONES << 7)
#define KPROF_ONE_PASSED	BIT_ULL(8 * KPROF_BUCKET_SLOTS)

/* A block's facts, from the lowest bit: its site, whether it is a fragment, and its size. */
#define KPROF_BLOCK_FRAGMENT	BIT_ULL(27)	/* of split pages; another stands for the block */
#define KPROF_BLOCK_SIZE_SHIFT	28
#define KPROF_BLOCK_MAX_SIZE	(U64_MAX >> KPROF_BLOCK_SIZE_SHIFT)

struct kprof_block {
	u64 birth_ns;
	u64 facts;		/* never 0, as no site is */
};

struct kprof_slot {
	unsigned long key;	/* 0 if free */
	struct kprof_block block;
};

struct kprof_bucket {
	atomic64_t tags;
	struct kprof_slot slots[KPROF_BUCKET_SLOTS];
};

struct kprof_live {
	struct kprof_bucket *buckets;
	u32 bucket_count;	/* that a key can start at; spare ones follow */
};

/* Where a key belongs. */
struct kprof_home {
	struct kprof_bucket *bucket;
	unsigned long key;
	u64 tag;
};

/* These two sleep. */
int kprof_live_init(struct kprof_live *live, u32 blocks);
void kprof_live_destroy(struct kprof_live *live);
size_t kprof_live_bytes(u32 blocks);

/* The slow halves. They take a home apart, as passing it whole would cost the fast ones. */
bool kprof_live_put_further(struct kprof_bucket *home, unsigned long key, struct kprof_block block);
struct kprof_block kprof_live_search(struct kprof_bucket *home, unsigned long key, bool remove);

static __always_inline struct kprof_block kprof_block(u32 site, u64 size, u64 birth_ns)
{
	return (struct kprof_block){ birth_ns, size << KPROF_BLOCK_SIZE_SHIFT | site };
}

static __always_inline u32 kprof_block_site(struct kprof_block block)
{
	return block.facts & (KPROF_BLOCK_FRAGMENT - 1);
}

static __always_inline bool kprof_block_is_fragment(struct kprof_block block)
{
	return block.facts & KPROF_BLOCK_FRAGMENT;
}

static __always_inline u64 kprof_block_size(struct kprof_block block)
{
	return block.facts >> KPROF_BLOCK_SIZE_SHIFT;
}

static __always_inline u64 kprof_tag_of(unsigned long key)
{
	return (u32)(key * GOLDEN_RATIO_64) >> 25 | 0x80;
}

static __always_inline struct kprof_home kprof_live_home(const struct kprof_live *live,
							 unsigned long key)
{
	u64 hash = key * GOLDEN_RATIO_64;

	return (struct kprof_home){
		.bucket = &live->buckets[(hash >> 32) * live->bucket_count >> 32],
		.key = key,
		.tag = kprof_tag_of(key),
	};
}

/* The top bit of each tag that equals @tag, and now and then of another. */
static __always_inline u64 kprof_tags_matching(u64 tags, u64 tag)
{
	u64 difference = tags ^ tag * KPROF_TAG_ONES;

	return (difference - KPROF_TAG_ONES) & ~difference & KPROF_TAG_TOPS;
}

static __always_inline bool kprof_bucket_put(struct kprof_home home, struct kprof_block block)
{
	struct kprof_bucket *bucket = home.bucket;
	s64 tags = atomic64_read(&bucket->tags);
	unsigned long index;

	do {
		if (unlikely(!(~tags & KPROF_TAG_TOPS)))
			return false;
		index = __ffs(~tags & KPROF_TAG_TOPS) / 8;
		/* Pairs with the release in kprof_bucket_clear(). */
	} while (!atomic64_try_cmpxchg_acquire(&bucket->tags, &tags, tags | home.tag << 8 * index));

	bucket->slots[index].block = block;
	/* Pairs with kprof_slot_has(): the pieces of split pages are put by a third party. */
	smp_store_release(&bucket->slots[index].key, home.key);
	return true;
}

static __always_inline bool kprof_slot_has(const struct kprof_slot *slot, unsigned long key)
{
	/* Pairs with the release in kprof_bucket_put(). */
	return smp_load_acquire(&slot->key) == key;
}

static __always_inline void kprof_bucket_clear(struct kprof_bucket *bucket, unsigned long index,
					       u64 tag)
{
	WRITE_ONCE(bucket->slots[index].key, 0);
	/* Pairs with the acquire in kprof_bucket_put(). */
	atomic64_fetch_sub_release(tag << 8 * index, &bucket->tags);
}

/* Returns false if the table is full. The key must not be in it. */
static __always_inline bool kprof_live_put(struct kprof_home home, struct kprof_block block)
{
	return likely(kprof_bucket_put(home, block)) ||
	       kprof_live_put_further(home.bucket, home.key, block);
}

/* False only if the key is surely not there. */
static __always_inline bool kprof_live_may_have(struct kprof_home home)
{
	u64 tags = atomic64_read(&home.bucket->tags);

	return kprof_tags_matching(tags, home.tag) || tags >= KPROF_ONE_PASSED;
}

static __always_inline bool kprof_live_take(struct kprof_home home, struct kprof_block *block)
{
	u64 tags = atomic64_read(&home.bucket->tags), matches = kprof_tags_matching(tags, home.tag);

	if (matches) {
		unsigned long index = __ffs(matches) / 8;

		if (likely(kprof_slot_has(&home.bucket->slots[index], home.key))) {
			*block = home.bucket->slots[index].block;
			kprof_bucket_clear(home.bucket, index, home.tag);
			return true;
		}
	} else if (likely(tags < KPROF_ONE_PASSED)) {
		return false;
	}
	*block = kprof_live_search(home.bucket, home.key, true);
	return block->facts;
}

/* Has no facts if the key is not there. */
static inline struct kprof_block kprof_live_peek(struct kprof_home home)
{
	return kprof_live_search(home.bucket, home.key, false);
}

#endif
