// SPDX-License-Identifier: GPL-2.0
/*
 * A fixed cap alone would let a file of a few kilobytes take all of it before
 * being refused. So until it meets the cap, the budget grows with the bytes read.
 */
#include "budget.h"
#include "util/quantity.h"
#include "util/text.h"

#define VARIABLE	"KPROF_MAX_MEMORY"
#define DEFAULT_BYTES	(4ULL << 30)
/* Keeps every table's length within 32 bits. */
#define LARGEST_BYTES	(60ULL << 30)
#define FREE_BYTES	(64 << 20)
#define MAX_EXPANSION	256

bool kprof_budget_init(struct kprof_budget *budget, GError **error)
{
	const char *chosen = g_getenv(VARIABLE);

	*budget = (struct kprof_budget){ .max_bytes = DEFAULT_BYTES, .is_chosen = chosen };
	return kprof_parse_quantity(VARIABLE, chosen, KPROF_QUANTITY_BYTES, 1 << 20, LARGEST_BYTES,
				    &budget->max_bytes, error);
}

static uint64_t max_expanded_bytes(const struct kprof_budget *budget)
{
	return budget->is_chosen ? UINT64_MAX : FREE_BYTES + MAX_EXPANSION * budget->file_bytes;
}

static bool expands_too_far(const struct kprof_budget *budget)
{
	return MAX(budget->spent_bytes, budget->unpacked_bytes) > max_expanded_bytes(budget);
}

bool kprof_budget_spend(struct kprof_budget *budget, uint64_t bytes)
{
	budget->spent_bytes += bytes;
	return budget->spent_bytes <= budget->max_bytes && !expands_too_far(budget);
}

bool kprof_budget_unpack(struct kprof_budget *budget, uint64_t packed_bytes, uint64_t bytes)
{
	budget->file_bytes += packed_bytes;
	budget->unpacked_bytes += bytes;
	return !expands_too_far(budget);
}

uint64_t kprof_budget_left(const struct kprof_budget *budget)
{
	return MIN(budget->max_bytes, max_expanded_bytes(budget)) - budget->spent_bytes;
}

bool kprof_budget_check(const struct kprof_budget *budget, const char *path, GError **error)
{
	g_autofree char *cap = NULL;

	if (expands_too_far(budget))
		return kprof_fail(error, "%s unpacks to over %d times its size, far more than real profiles do; if you trust it, set " VARIABLE ", such as to 4G",
				  path, MAX_EXPANSION);
	if (budget->spent_bytes <= budget->max_bytes)
		return true;
	cap = kprof_text_bytes(budget->max_bytes);
	return kprof_fail(error, "%s needs more than %s of memory; " VARIABLE " sets that limit",
			  path, cap);
}
