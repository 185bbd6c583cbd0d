/* SPDX-License-Identifier: GPL-2.0 */
/* How much memory the reader may spend on one file. */
#ifndef KPROF_BUDGET_H
#define KPROF_BUDGET_H

#include <stdint.h>

#include "util/error.h"

struct kprof_budget {
	uint64_t max_bytes;
	bool is_chosen;		/* by the user, who then vouches for the file */
	uint64_t file_bytes;	/* read so far */
	uint64_t unpacked_bytes;
	uint64_t spent_bytes;
};

bool kprof_budget_init(struct kprof_budget *budget, GError **error);
/* These return false once the file has asked for too much. Ask before allocating. */
bool kprof_budget_unpack(struct kprof_budget *budget, uint64_t packed_bytes, uint64_t bytes);
bool kprof_budget_spend(struct kprof_budget *budget, uint64_t bytes);
/* What could still be spent, of a budget that has been kept to. */
uint64_t kprof_budget_left(const struct kprof_budget *budget);
/* Fails, with the reason, if the file has asked for too much. */
bool kprof_budget_check(const struct kprof_budget *budget, const char *path, GError **error);

#endif
