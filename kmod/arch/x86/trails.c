// SPDX-License-Identifier: GPL-2.0
/*
 * A tree of chains from the innermost caller outwards. A waypoint has its frame's
 * rule and a guess at its caller, so that most steps are one load and one test.
 * It is emptied when the text changes, and some time after it has filled.
 */
#include "../../trails.h"
#include "walk.h"

/* Chains that find no room before all is laid anew. With more of them than fit, laying is a waste. */
#define PATIENCE	16384

static __always_inline struct kprof_waypoint **bucket_of(struct kprof_unwinder *unwinder,
							 unsigned long inner, unsigned long address)
{
	return &unwinder->buckets[hash_32(address + inner, KPROF_WAYPOINT_BITS)];
}

static __always_inline struct kprof_waypoint *find(struct kprof_unwinder *unwinder,
						   unsigned long inner, unsigned long address)
{
	struct kprof_waypoint *point = *bucket_of(unwinder, inner, address);

	while (point && unlikely(point->address != address || point->inner != inner))
		point = point->next;
	return point;
}

void *kprof_trails_follow(struct kprof_unwinder *unwinder, const struct pt_regs *regs,
			  bool in_interrupt, unsigned long origin)
{
	u64 generation = kprof_symbols_generation(unwinder->symbols);
	struct kprof_waypoint *point, *outer;
	const struct kprof_rule *leaf;
	unsigned long address;
	struct walk walk;

	if (unlikely(unwinder->trails_generation != generation))
		return KPROF_NO_TRAIL;
	leaf = kprof_unwinder_leaf(unwinder, regs->ip, generation);
	if (unlikely(!begin(&walk, regs, &unwinder->irq_stack) ||
		     step(&walk, leaf, in_interrupt, &address) != STEPPED))
		return KPROF_NO_TRAIL;
	point = find(unwinder, origin, address);
	if (unlikely(!point))
		return KPROF_NO_TRAIL;

	for (;; point = outer) {
		unsigned long top = walk.sp + point->rule.plain_size;

		if (likely(top <= walk.high)) {
			address = peek(top - sizeof(long));
			walk.sp = top;
		} else {
			enum step outcome;

			if (is_last(&walk, &point->rule))
				return point->answer;
			/* A plain frame that overruns its stack would leave bp_depth wrong. */
			if (unlikely(point->rule.plain_size != KPROF_NOT_PLAIN))
				return KPROF_NO_TRAIL;
			if (point->bp_depth)
				walk.bp = peek(walk.sp - point->bp_depth);
			outcome = step_oddly(&walk, &point->rule, in_interrupt, &address);
			if (unlikely(outcome != STEPPED))
				return outcome == FINISHED ? point->answer : KPROF_NO_TRAIL;
		}

		outer = point->guess;
		if (likely(outer->address == address))
			continue;
		outer = find(unwinder, (unsigned long)point, address);
		if (unlikely(!outer))
			return KPROF_NO_TRAIL;
		point->guess = outer;
	}
}

static unsigned long bp_depth_after(const struct kprof_waypoint *inner)
{
	if (inner->rule.plain_size == KPROF_NOT_PLAIN)
		return 0;
	if (inner->rule.saved_bp)
		return -inner->rule.bp_offset;
	return inner->bp_depth ? inner->bp_depth + inner->rule.plain_size : 0;
}

static struct kprof_waypoint *add(struct kprof_unwinder *unwinder, unsigned long inner,
				  unsigned long address, unsigned long bp_depth)
{
	const struct kprof_rule *rule = kprof_unwinder_caller(unwinder, address,
							      unwinder->trails_generation);
	struct kprof_waypoint **bucket = bucket_of(unwinder, inner, address), *point;
	/* Should a broken stack match it, its unknown rule ends the walk. */
	static struct kprof_waypoint nowhere = { .rule.plain_size = KPROF_NOT_PLAIN };

	if (!rule)
		return NULL;
	point = &unwinder->waypoints[unwinder->waypoint_count++];
	*point = (struct kprof_waypoint){
		.address = address,
		.guess = &nowhere,
		.rule = *rule,
		.bp_depth = bp_depth,
		.inner = inner,
		.next = *bucket,
		.answer = KPROF_NO_TRAIL,
	};
	*bucket = point;
	return point;
}

void kprof_trails_lay(struct kprof_unwinder *unwinder, const struct kprof_chain *chain,
		      unsigned long origin, void *answer)
{
	u64 generation = kprof_symbols_generation(unwinder->symbols);
	struct kprof_waypoint *point;
	unsigned int i;

	if (chain->truncated || !chain->depth)
		return;
	if (unwinder->trails_generation != generation || unwinder->turned_away == PATIENCE) {
		memset(unwinder->buckets, 0, sizeof(unwinder->buckets));
		unwinder->turned_away = 0;
		unwinder->waypoint_count = 0;
		unwinder->trails_generation = generation;
	}
	if (unwinder->waypoint_count + chain->depth > ARRAY_SIZE(unwinder->waypoints)) {
		unwinder->turned_away++;
		return;
	}

	point = find(unwinder, origin, chain->callers[0]) ?: add(unwinder, origin, chain->callers[0], 0);
	for (i = 1; point && i < chain->depth; i++) {
		struct kprof_waypoint *inner = point;

		point = find(unwinder, (unsigned long)inner, chain->callers[i]) ?:
			add(unwinder, (unsigned long)inner, chain->callers[i], bp_depth_after(inner));
		inner->guess = point ?: inner->guess;
	}
	if (point)
		point->answer = answer;
}
