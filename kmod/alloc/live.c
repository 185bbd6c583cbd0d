// SPDX-License-Identifier: GPL-2.0
#include <linux/vmalloc.h>

#include "../memory.h"
#include "live.h"

/* A block lies at most this many buckets past its home. */
#define MAX_DISTANCE	63
/* With two slots in five free, a block that finds no room that near is very rare. */
#define BLOCKS_PER_BUCKET 3

static_assert(sizeof(struct kprof_bucket) == 128);

bool kprof_live_put_further(struct kprof_home home, struct kprof_block block)
{
	struct kprof_bucket *bucket;

	for (bucket = home.bucket + 1; bucket <= home.bucket + MAX_DISTANCE; bucket++) {
		if (kprof_bucket_put(bucket, home, block)) {
			while (bucket-- > home.bucket)
				atomic64_add(KPROF_ONE_PASSED, &bucket->tags);
			return true;
		}
	}
	return false;
}

bool kprof_live_search(struct kprof_home home, bool remove, struct kprof_block *block)
{
	struct kprof_bucket *bucket;

	for (bucket = home.bucket; bucket <= home.bucket + MAX_DISTANCE; bucket++) {
		u64 tags = atomic64_read(&bucket->tags), matches;

		for (matches = kprof_tags_matching(tags, home.tag); matches; matches &= matches - 1) {
			unsigned long index = __ffs(matches) / 8;

			if (!kprof_slot_has(&bucket->slots[index], home.key))
				continue;
			*block = bucket->slots[index].block;
			if (remove)
				kprof_bucket_clear(bucket, index, home.tag);
			while (remove && bucket-- > home.bucket)
				atomic64_sub(KPROF_ONE_PASSED, &bucket->tags);
			return true;
		}
		if (tags < KPROF_ONE_PASSED)
			break;
	}
	return false;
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
