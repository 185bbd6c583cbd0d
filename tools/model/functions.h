/* SPDX-License-Identifier: GPL-2.0 */
/* Functions as reports show them: the symbols, with the pieces of one function joined. */
#ifndef KPROF_FUNCTIONS_H
#define KPROF_FUNCTIONS_H

#include "profile.h"

/* The kernel's name for the bytes before a function. */
#define KPROF_PADDING_PREFIX "__pfx_"

struct kprof_function {
	char *name;
	const char *image;
	uint32_t symbol;	/* of its main piece; 0 if it has no code */
};

/* The first functions stand for paths without code, and have the path's kind as their index. */
struct kprof_functions {
	GArray *list;		/* struct kprof_function */
	uint32_t *of_symbol;
};

struct kprof_functions *kprof_functions_new(const struct kprof_profile *profile);
void kprof_functions_free(struct kprof_functions *functions);
KPROF_DEFINE_AUTO(kprof_functions);

/* How a location is shown: padding becomes the bytes before its function. */
const char *kprof_location_name(const struct kprof_profile *profile, struct kprof_location location);
int64_t kprof_location_offset(const struct kprof_profile *profile, struct kprof_location location);
/* "name+0x10". The caller frees it. */
char *kprof_location_text(const struct kprof_profile *profile, struct kprof_location location);

static inline uint32_t kprof_function_of(const struct kprof_functions *functions,
					 const struct kprof_path_row *path)
{
	return kprof_path_has_code(path) ? functions->of_symbol[path->code.symbol] : path->kind;
}

static inline const struct kprof_function *kprof_function(const struct kprof_functions *functions,
							  uint32_t id)
{
	return &g_array_index(functions->list, struct kprof_function, id);
}

#endif
