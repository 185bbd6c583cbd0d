/* SPDX-License-Identifier: GPL-2.0 */
/* Tables of a struct's numbers, so that summing, subtracting and storing them need no lists. */
#ifndef KPROF_FIELDS_H
#define KPROF_FIELDS_H

#include <linux/kprof.h>
#include <stddef.h>
#include <stdint.h>

enum kprof_field_kind {
	KPROF_FIELD_OWN,	/* means nothing in a sum */
	KPROF_FIELD_HIGHEST,	/* a sum has the highest */
	KPROF_FIELD_LEVEL,	/* adds up, and an interval has it as it stands */
	KPROF_FIELD_RUNNING,	/* adds up, and an interval has what it grew by */
};

/* A bool, or an integer of 32 or 64 bits. A table ends with a NULL key. */
struct kprof_field {
	const char *key;	/* part of the file format */
	size_t offset;
	size_t size;
	enum kprof_field_kind kind;
};

#define KPROF_FIELD(type, key, member, kind) \
	{ key, offsetof(struct type, member), sizeof(((struct type *)0)->member), kind }

uint64_t kprof_field_get(const struct kprof_field *field, const void *record);
void kprof_field_set(const struct kprof_field *field, void *record, uint64_t value);

/* Of struct kprof_cpu_row, and of each of its events. */
extern const struct kprof_field kprof_cpu_fields[], kprof_event_count_fields[];

void kprof_counts_add(struct kprof_cpu_row *sum, const struct kprof_cpu_row *more);
void kprof_counts_subtract(struct kprof_cpu_row *now, const struct kprof_cpu_row *before);

#endif
