/* SPDX-License-Identifier: GPL-2.0 */
/* Values of options, as people type them. Errors name @option and quote @text. */
#ifndef KPROF_QUANTITY_H
#define KPROF_QUANTITY_H

#include <stdint.h>

#include "error.h"

enum kprof_quantity {
	KPROF_QUANTITY_COUNT,
	KPROF_QUANTITY_HZ,
	KPROF_QUANTITY_BYTES,
	KPROF_QUANTITY_NS,	/* typed in seconds unless it has a unit */
};

/* Leaves @value alone if @text is NULL. */
bool kprof_parse_quantity(const char *option, const char *text, enum kprof_quantity quantity,
			  uint64_t min, uint64_t max, uint64_t *value, GError **error);
/* These two also leave their result alone if @text is NULL. */
bool kprof_parse_percent(const char *option, const char *text, double *percent, GError **error);
/* @choices ends with NULL. */
bool kprof_parse_choice(const char *option, const char *text, const char *const *choices,
			unsigned int *index, GError **error);
/* "0,2-3": sets bits in an array of KPROF_MAX_CPUS / 32 words. */
bool kprof_parse_cpus(const char *option, const char *text, uint32_t *mask, GError **error);
/* Splits the values of a repeated option at commas, in place. *@values may be NULL. */
bool kprof_parse_list(const char *option, char ***values, unsigned int max_count, GError **error);

static inline bool kprof_mask_has_cpu(const uint32_t *mask, unsigned int cpu)
{
	return mask[cpu / 32] >> cpu % 32 & 1;
}

#endif
