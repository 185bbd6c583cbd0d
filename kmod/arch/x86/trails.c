// SPDX-License-Identifier: GPL-2.0
/*
 * A tree of chains from the innermost frame outwards. A waypoint has its frame's
 * rule and a guess at its caller, so that most steps are one load and one test.
 * It is emptied when it is full and when the text changes.
 */
#include <linux/hash.h>
#include <linux/vmalloc.h>

#include "../trails.h"
#include "walk.h"

#define WAYPOINT_BITS	14

struct waypoint {
	unsigned long address;
	struct waypoint *guess;
	struct kprof_rule rule;
	/* Where an inner frame has saved this one's bp, below its sp; 0 if none has. */
	unsigned long bp_depth;
	const void *inner;	/* a waypoint, or in the first a context */
	struct waypoint *next;	/* with the same hash */
	void *answer;		/* if the chain ends here */
} ____cacheline_aligned;

struct kprof_trails {
	u64 generation;
	struct kprof_symbols *symbols;
	struct kprof_unwinder *unwinder;
	const struct stack_info *irq_stack;
	unsigned int count;
	struct waypoint *buckets[1 << WAYPOINT_BITS];
	struct waypoint waypoints[1 << WAYPOINT_BITS];
};

static __always_inline struct waypoint **bucket_of(struct kprof_trails *trails, const void *inner,
						   unsigned long address)
{
	return &trails->buckets[hash_32(address + (unsigned long)inner, WAYPOINT_BITS)];
}

static __always_inline struct waypoint *find(struct kprof_trails *trails, const void *inner,
					     unsigned long address)
{
	struct waypoint *point = *bucket_of(trails, inner, address);

	while (point && unlikely(point->address != address || point->inner != inner))
		point = point->next;
	return point;
}

void *kprof_trails_follow(struct kprof_trails *trails, const struct pt_regs *regs, u8 context)
{
	struct waypoint *point = find(trails, (void *)(long)context, regs->ip), *outer;
	struct walk walk;

	if (unlikely(!point || !begin(&walk, regs, trails->irq_stack) ||
		     trails->generation != kprof_symbols_generation(trails->symbols)))
		return KPROF_NO_TRAIL;

	for (;; point = outer) {
		unsigned long top = walk.sp + point->rule.plain_size, address;

		if (likely(top <= walk.high)) {
			address = peek(top - sizeof(long));
			walk.sp = top;
		} else {
			enum step outcome;

			if (point->rule.kind == KPROF_RULE_END)
				return point->answer;
			/* A plain frame that overruns its stack would leave bp_depth wrong. */
			if (point->rule.plain_size != KPROF_NOT_PLAIN)
				return KPROF_NO_TRAIL;
			if (point->bp_depth)
				walk.bp = peek(walk.sp - point->bp_depth);
			outcome = step(&walk, &point->rule, context >= KPROF_PATH_SOFTIRQ, &address);
			if (outcome != STEPPED)
				return outcome == FINISHED ? point->answer : KPROF_NO_TRAIL;
		}

		outer = point->guess;
		if (likely(outer->address == address))
			continue;
		outer = find(trails, point, address);
		if (unlikely(!outer))
			return KPROF_NO_TRAIL;
		point->guess = outer;
	}
}

static unsigned long bp_depth_after(const struct waypoint *inner)
{
	if (inner->rule.plain_size == KPROF_NOT_PLAIN)
		return 0;
	if (inner->rule.saved_bp)
		return -inner->rule.bp_offset;
	return inner->bp_depth ? inner->bp_depth + inner->rule.plain_size : 0;
}

static struct waypoint *add(struct kprof_trails *trails, const void *inner, unsigned long address,
			    bool is_pc)
{
	const struct kprof_rule *rule = kprof_unwinder_rule(trails->unwinder, address, is_pc);
	struct waypoint **bucket = bucket_of(trails, inner, address), *point;
	/* Should a broken stack match it, its unknown rule ends the walk. */
	static struct waypoint nowhere = { .rule.plain_size = KPROF_NOT_PLAIN };

	if (!rule)
		return NULL;
	point = &trails->waypoints[trails->count++];
	*point = (struct waypoint){
		.address = address,
		.guess = &nowhere,
		.rule = *rule,
		.bp_depth = is_pc ? 0 : bp_depth_after(inner),
		.inner = inner,
		.next = *bucket,
		.answer = KPROF_NO_TRAIL,
	};
	*bucket = point;
	return point;
}

void kprof_trails_lay(struct kprof_trails *trails, unsigned long pc, u8 context,
		      const struct kprof_chain *chain, void *answer)
{
	u64 generation = kprof_symbols_generation(trails->symbols);
	const void *start = (void *)(long)context;
	struct waypoint *point;
	unsigned int i;

	if (chain->truncated)
		return;
	if (trails->generation != generation ||
	    trails->count + chain->depth >= ARRAY_SIZE(trails->waypoints)) {
		memset(trails->buckets, 0, sizeof(trails->buckets));
		trails->count = 0;
		trails->generation = generation;
	}

	point = find(trails, start, pc) ?: add(trails, start, pc, true);
	for (i = 0; point && i < chain->depth; i++)
		point = find(trails, point, chain->callers[i]) ?:
			add(trails, point, chain->callers[i], false);
	if (point)
		point->answer = answer;
}

int kprof_trails_create(struct kprof_trails **trails, struct kprof_unwinder *unwinder,
			struct kprof_symbols *symbols, unsigned int cpu)
{
	*trails = vzalloc_node(sizeof(**trails), cpu_to_node(cpu));
	if (!*trails)
		return -ENOMEM;
	(*trails)->symbols = symbols;
	(*trails)->unwinder = unwinder;
	(*trails)->irq_stack = kprof_unwinder_irq_stack(unwinder);
	return 0;
}
