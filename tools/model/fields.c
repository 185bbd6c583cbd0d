// SPDX-License-Identifier: GPL-2.0
#include <glib.h>

#include "fields.h"

#define CPU(key, member, kind)	 KPROF_FIELD(kprof_cpu_row, key, member, KPROF_FIELD_##kind)
#define EVENT(key, member, kind) KPROF_FIELD(kprof_event_counts, key, member, KPROF_FIELD_##kind)

const struct kprof_field kprof_cpu_fields[] = {
	CPU("cpu", cpu, OWN),
	CPU("error", error, HIGHEST),
	CPU("active_ns", active_ns, RUNNING),
	CPU("memory_bytes", memory_bytes, LEVEL),
	CPU("paths", paths, LEVEL),
	CPU("cut", cut, RUNNING),
	CPU("ring_dropped", ring_dropped, LEVEL),
	CPU("entries", calls.entries, RUNNING),
	CPU("returns", calls.returns, RUNNING),
	CPU("open", calls.open, RUNNING),
	CPU("missed", calls.missed, RUNNING),
	CPU("kernel_cycles", calls.kernel_cycles, RUNNING),
	CPU("slow_cycles", calls.slow_cycles, RUNNING),
	CPU("cost_cycles", calls.cost_cycles, LEVEL),
	CPU("callee_cycles", calls.callee_cycles, OWN),
	CPU("after_slow_cycles", calls.after_slow_cycles, OWN),
	CPU("off_timeline", calls.off_timeline, LEVEL),
	CPU("spread_cycles", calls.spread_cycles, HIGHEST),
	CPU("slow_unwinds", unwinds.slow, RUNNING),
	CPU("checked_unwinds", unwinds.checked, RUNNING),
	CPU("mismatched_unwinds", unwinds.mismatched, RUNNING),
	CPU("allocations", allocs.allocations, LEVEL),
	CPU("frees", allocs.frees, LEVEL),
	CPU("untracked", allocs.untracked, LEVEL),
	CPU("missed_allocator_calls", allocs.missed, LEVEL),
	CPU("unseen_frees", allocs.unseen_frees, LEVEL),
	CPU("slow_alloc_unwinds", allocs.slow_unwinds, LEVEL),
	CPU("peak_ns", allocs.peak_ns, HIGHEST),
	{}
};

const struct kprof_field kprof_event_count_fields[] = {
	EVENT("produced", produced, RUNNING),
	EVENT("lost", lost, RUNNING),
	EVENT("in_hook", in_hook, RUNNING),
	EVENT("throttled", throttled, RUNNING),
	EVENT("counted", counted, RUNNING),
	EVENT("enabled_ns", enabled_ns, RUNNING),
	EVENT("running_ns", running_ns, RUNNING),
	EVENT("error", error, HIGHEST),
	{}
};

uint64_t kprof_field_get(const struct kprof_field *field, const void *record)
{
	const void *member = (const char *)record + field->offset;

	if (field->size == sizeof(bool))
		return *(const bool *)member;
	return field->size == sizeof(__u32) ? *(const __u32 *)member : *(const __u64 *)member;
}

void kprof_field_set(const struct kprof_field *field, void *record, uint64_t value)
{
	void *member = (char *)record + field->offset;

	if (field->size == sizeof(bool))
		*(bool *)member = value;
	else if (field->size == sizeof(__u32))
		*(__u32 *)member = value;
	else
		*(__u64 *)member = value;
}

/* Signed fields too are taken as unsigned: a file can hold any number, and only those may wrap. */
static void add(const struct kprof_field *field, void *sum, const void *more)
{
	for (; field->key; field++) {
		uint64_t a = kprof_field_get(field, sum), b = kprof_field_get(field, more);

		if (field->kind != KPROF_FIELD_OWN)
			kprof_field_set(field, sum, field->kind == KPROF_FIELD_HIGHEST ? MAX(a, b) : a + b);
	}
}

static void subtract(const struct kprof_field *field, void *now, const void *before)
{
	for (; field->key; field++)
		if (field->kind == KPROF_FIELD_RUNNING)
			kprof_field_set(field, now,
					kprof_field_get(field, now) - kprof_field_get(field, before));
}

void kprof_counts_add(struct kprof_cpu_row *sum, const struct kprof_cpu_row *more)
{
	add(kprof_cpu_fields, sum, more);
	for (unsigned int i = 0; i < KPROF_MAX_EVENTS; i++)
		add(kprof_event_count_fields, &sum->events[i], &more->events[i]);
}

void kprof_counts_subtract(struct kprof_cpu_row *now, const struct kprof_cpu_row *before)
{
	subtract(kprof_cpu_fields, now, before);
	for (unsigned int i = 0; i < KPROF_MAX_EVENTS; i++)
		subtract(kprof_event_count_fields, &now->events[i], &before->events[i]);
}
