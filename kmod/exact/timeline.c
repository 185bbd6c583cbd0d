// SPDX-License-Identifier: GPL-2.0
#include <linux/timekeeping.h>

#include "hook.h"

/* The longest event is a wait, a context, an entry and a long pause. */
#define EVENT_BYTES	64

static DEFINE_PER_CPU(struct kprof_timeline_row, spare_row);

static void put_extended(struct kprof_timeline *timeline, enum kprof_extended_record kind,
			 const void *content, size_t size)
{
	kprof_timeline_put(timeline, KPROF_RECORD_EXTENDED, kind);
	memcpy(timeline->next, content, size);
	timeline->next += size;
}

static void open_row(struct kprof_hook *hook)
{
	struct kprof_timeline *timeline = &hook->timeline;
	struct kprof_ring *ring = &hook->cpu->timeline;

	timeline->row = kprof_ring_has_room(ring) ? kprof_ring_row(ring, ring->head) :
						    this_cpu_ptr(&spare_row);
	timeline->next = timeline->row->records;
	timeline->limit = timeline->next + sizeof(timeline->row->records) - EVENT_BYTES;
	timeline->returns_before_row = hook->returns;
	/* No root has this path, so every row begins with its context. */
	timeline->context.root = U32_MAX;
}

static void close_row(struct kprof_hook *hook)
{
	struct kprof_timeline *timeline = &hook->timeline;
	struct kprof_timeline_row *row = timeline->row;
	struct kprof_cpu *cpu = hook->cpu;

	row->sequence = cpu->timeline_sequence++;
	row->size = timeline->next - row->records;
	memset(timeline->next, 0, sizeof(row->records) - row->size);
	if (row != this_cpu_ptr(&spare_row))
		kprof_ring_publish(&cpu->timeline);
	else
		cpu->calls.off_timeline += hook->returns - timeline->returns_before_row;
}

/* Returns the cycles up to @now that the caller's own record has to give. */
static u64 advance(struct kprof_timeline *timeline, u64 now, u64 most)
{
	u64 cycles = max_t(s64, now - timeline->clock, 0);

	timeline->clock += cycles;
	if (cycles <= most)
		return cycles;
	put_extended(timeline, KPROF_EXTENDED_WAIT, &cycles, sizeof(cycles));
	return 0;
}

static struct kprof_timeline_context context_of(const struct kprof_hook *hook)
{
	const struct kprof_shadow *shadow = hook->shadow;
	u8 kind = hook->top->node->root_kind;
	const struct kprof_node *root;

	if (!shadow)
		return (struct kprof_timeline_context){};
	root = shadow->frames[0].node;
	return (struct kprof_timeline_context){
		.root = (kind == root->root_kind ? root : kprof_tree_root(&hook->cpu->tree, kind))->id,
		.tid = shadow->task->pid,
		.switches = shadow->switches,
	};
}

static void follow_context(struct kprof_hook *hook, u64 now)
{
	struct kprof_timeline *timeline = &hook->timeline;
	struct kprof_timeline_context context = context_of(hook);

	if (context.root == timeline->context.root && context.tid == timeline->context.tid &&
	    context.switches == timeline->context.switches)
		return;
	advance(timeline, now, 0);
	context.time_ns = ktime_get_mono_fast_ns();
	context.cycles_ago = min_t(u64, kprof_arch_cycles() - timeline->clock, U32_MAX);
	timeline->context = context;
	put_extended(timeline, KPROF_EXTENDED_CONTEXT, &context, sizeof(context));
}

static void begin_event(struct kprof_hook *hook)
{
	struct kprof_timeline *timeline = &hook->timeline;

	/* The fast paths keep only the hook's clock. */
	timeline->clock = max(timeline->clock, hook->last);
	if (timeline->next >= timeline->limit) {
		close_row(hook);
		open_row(hook);
	}
}

/* Before the call's frame is pushed. */
void kprof_timeline_enter(struct kprof_hook *hook, const struct kprof_node *node, u64 now)
{
	begin_event(hook);
	follow_context(hook, now);
	kprof_timeline_put_entry(&hook->timeline,
				 advance(&hook->timeline, now, KPROF_RECORD_MAX_CYCLES), node);
}

/* Before the call's frame is popped and counted. */
void kprof_timeline_return(struct kprof_hook *hook, u64 now)
{
	begin_event(hook);
	follow_context(hook, now);
	kprof_timeline_put(&hook->timeline, KPROF_RECORD_RETURN,
			   advance(&hook->timeline, now, KPROF_RECORD_MAX_CYCLES));
}

u64 kprof_timeline_resume(struct kprof_hook *hook, u64 paused_at)
{
	struct kprof_timeline *timeline = &hook->timeline;
	u64 cycles;

	timeline->clock = max(timeline->clock, hook->last);
	advance(timeline, paused_at, 0);
	begin_event(hook);
	follow_context(hook, paused_at);

	cycles = kprof_arch_cycles() - timeline->clock;
	if (likely(cycles <= KPROF_RECORD_MAX_CYCLES))
		kprof_timeline_put(timeline, KPROF_RECORD_PAUSE, cycles);
	else
		put_extended(timeline, KPROF_EXTENDED_PAUSE, &cycles, sizeof(cycles));
	return timeline->clock += cycles;
}

void kprof_timeline_start(struct kprof_hook *hook, u64 now)
{
	hook->last = now;
	hook->timeline.clock = now;
	open_row(hook);
}

void kprof_timeline_stop(struct kprof_hook *hook)
{
	close_row(hook);
	/* Should the CPU go on later, the gap says that something was not seen. */
	hook->cpu->timeline_sequence++;
	hook->timeline = (struct kprof_timeline){};
}
