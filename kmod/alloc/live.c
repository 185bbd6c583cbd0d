// SPDX-License-Identifier: GPL-2.0
#include <linux/vmalloc.h>

#include "../memory.h"
#include "live.h"

/* A block lies at most this many buckets past its home. */
#define MAX_DISTANCE	63
/* With two slots in five free, a block that finds no room that near is very rare. */
#define BLOCKS_PER_BUCKET 3

static_assert(sizeof(struct kprof_bucket) == 128);

bool kprof_live_put_further(struct kprof_bucket *home, unsigned long key, struct kprof_block block)
{
	struct kprof_bucket *bucket;

	for (bucket = home + 1; bucket <= home + MAX_DISTANCE; bucket++) {
		if (kprof_bucket_put((struct kprof_home){ bucket, key, kprof_tag_of(key) }, block)) {
			while (bucket-- > home)
				atomic64_add(KPROF_ONE_PASSED, &bucket->tags);
			return true;
		}
	}
	return false;
}

struct kprof_block kprof_live_search(struct kprof_bucket *home, unsigned long key, bool remove)
{
	u64 tag = kprof_tag_of(key);
	struct kprof_bucket *bucket;

	for (bucket = home; bucket <= home + MAX_DISTANCE; bucket++) {
		u64 tags = atomic64_read(&bucket->tags), matches;

		for (matches = kprof_tags_matching(tags, tag); matches; matches &= matches - 1) {
			unsigned long index = __ffs(matches) / 8;
			struct kprof_block block;

			if (!kprof_slot_has(&bucket->slots[index], key))
				continue;
			block = bucket->slots[index].block;
			if (remove)
				kprof_bucket_clear(bucket, index, tag);
			while (remove && bucket-- > home)
				atomic64_sub(KPROF_ONE_PASSED, &bucket->tags);
			return block;
		}
		if (tags < KPROF_ONE_PASSED)
			break;
	}
	return (struct kprof_block){};
}

size_t kprof_live_bytes(u32 blocks)
{
	return (DIV_ROUND_UP(blocks, BLOCKS_PER_BUCKET) + MAX_DISTANCE) * sizeof(struct kprof_bucket);
}

int kprof_live_init(struct kprof_live *live, u32 blocks)
{
	if (!kprof_memory_can_spare(kprof_live_bytes(blocks)))
		return -ENOMEM;
	live->bucket_count = DIV_ROUND_UP(blocks, BLOCKS_PER_BUCKET);
	live->buckets = vmalloc_huge(kprof_live_bytes(blocks),
				     GFP_KERNEL | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	return live->buckets ? 0 : -ENOMEM;
}

void kprof_live_destroy(struct kprof_live *live)
{
	vfree(live->buckets);
}
