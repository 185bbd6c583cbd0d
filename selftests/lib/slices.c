// SPDX-License-Identifier: GPL-2.0
#include "file/reader.h"
#include "slices.h"
#include "support.h"

struct search {
	const struct kprof_profile *profile;
	const char *function;
	GArray *found;
};

static void take_slice(const struct kprof_slice *slice, void *data)
{
	const struct search *search = data;
	const char *name = kprof_profile_symbol(search->profile, slice->call->code.symbol)->name;

	if (!slice->unfinished && (!search->function || !strcmp(name, search->function)))
		g_array_append_vals(search->found, slice, 1);
}

GArray *slices_of(const char *function)
{
	GError *error = NULL;
	struct search search = {
		keep(kprof_profile_read("kprof.data", true, &error)), function,
		keep(g_array_new(FALSE, FALSE, sizeof(struct kprof_slice))),
	};

	if (error || !kprof_timeline_walk(search.profile, take_slice, &search, &error))
		fail("%s", error->message);
	return search.found;
}
