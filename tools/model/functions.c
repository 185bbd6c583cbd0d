// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "functions.h"
#include "util/text.h"

static const char *const names_of_kinds[KPROF_PATH_CALL] = {
	[KPROF_PATH_TOP] = "[top]",
	[KPROF_PATH_TASK] = "[user]",
	[KPROF_PATH_KTHREAD] = "[kthread]",
	[KPROF_PATH_IDLE] = "[idle]",
	[KPROF_PATH_SOFTIRQ] = "[softirq]",
	[KPROF_PATH_HARDIRQ] = "[hardirq]",
	[KPROF_PATH_GUEST] = "[guest]",
	[KPROF_PATH_CUT] = "[cut]",
	[KPROF_PATH_TRUNCATED] = "[truncated]",
	[KPROF_PATH_LATENCY] = "[latency]",
};

/* The function that a cold part or padding belongs to, or NULL if @name is a function. */
static char *owner_of(const char *name)
{
	const char *cold = strstr(name, ".cold");

	if (g_str_has_prefix(name, KPROF_PADDING_PREFIX))
		return g_strdup(name + strlen(KPROF_PADDING_PREFIX));
	return cold ? g_strndup(name, cold - name) : NULL;
}

/* Takes @key. */
static uint32_t intern(struct kprof_functions *functions, GHashTable *ids, char *key,
		       const char *name, const char *image, uint32_t symbol)
{
	uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(ids, key));

	if (!id) {
		struct kprof_function function = { g_strdup(name), image, symbol };

		id = functions->list->len;
		g_array_append_val(functions->list, function);
	}
	g_hash_table_insert(ids, key, GUINT_TO_POINTER(id));
	return id;
}

/* Keeps namesakes apart, but joins the copies from a module that was loaded several times. */
static char *identity_of(const struct kprof_symbol *symbol, uint32_t id)
{
	if (!strcmp(symbol->image, "kernel"))
		return g_strdup_printf("%u", id);
	if (!strcmp(symbol->name, KPROF_UNKNOWN_NAME))
		return g_strdup_printf("%s %s", symbol->image, symbol->name);
	return g_strdup_printf("%s %s %x %" PRIx64, symbol->image, symbol->name, symbol->size,
			       symbol->address & KPROF_PAGE_OFFSET);
}

static void clear_function(void *data)
{
	g_free(((struct kprof_function *)data)->name);
}

struct kprof_functions *kprof_functions_new(const struct kprof_profile *profile)
{
	g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct kprof_functions *functions = g_new0(struct kprof_functions, 1);
	uint32_t *of_symbol = g_new0(uint32_t, profile->symbols->len);

	functions->of_symbol = of_symbol;
	functions->list = g_array_new(FALSE, FALSE, sizeof(struct kprof_function));
	g_array_set_clear_func(functions->list, clear_function);
	for (unsigned int kind = 0; kind < G_N_ELEMENTS(names_of_kinds); kind++) {
		struct kprof_function function = { g_strdup(names_of_kinds[kind]), "kernel", 0 };

		g_array_append_val(functions->list, function);
	}

	for (uint32_t id = 0; id < profile->symbols->len; id++) {
		const struct kprof_symbol *symbol = kprof_profile_symbol(profile, id);
		g_autofree char *owner = owner_of(symbol->name);

		if (owner)
			continue;
		of_symbol[id] = intern(functions, ids, identity_of(symbol, id), symbol->name,
				       symbol->image, id);
		g_hash_table_insert(ids, g_strdup_printf("%s %s", symbol->image, symbol->name),
				    GUINT_TO_POINTER(of_symbol[id]));
	}
	for (uint32_t id = 0; id < profile->symbols->len; id++) {
		const struct kprof_symbol *symbol = kprof_profile_symbol(profile, id);
		g_autofree char *owner = owner_of(symbol->name);

		if (owner)
			of_symbol[id] = intern(functions, ids,
					       g_strdup_printf("%s %s", symbol->image, owner),
					       owner, symbol->image, id);
	}
	return functions;
}

void kprof_functions_free(struct kprof_functions *functions)
{
	g_array_unref(functions->list);
	g_free(functions->of_symbol);
	g_free(functions);
}

const char *kprof_location_name(const struct kprof_profile *profile, struct kprof_location location)
{
	const char *name = kprof_profile_symbol(profile, location.symbol)->name;

	return g_str_has_prefix(name, KPROF_PADDING_PREFIX) ? name + strlen(KPROF_PADDING_PREFIX) : name;
}

int64_t kprof_location_offset(const struct kprof_profile *profile, struct kprof_location location)
{
	const struct kprof_symbol *symbol = kprof_profile_symbol(profile, location.symbol);

	return (int64_t)location.offset -
	       (g_str_has_prefix(symbol->name, KPROF_PADDING_PREFIX) ? symbol->size : 0);
}

char *kprof_location_text(const struct kprof_profile *profile, struct kprof_location location)
{
	g_autofree char *offset = kprof_text_offset(kprof_location_offset(profile, location));

	return g_strconcat(kprof_location_name(profile, location), location.symbol ? offset : NULL,
			   NULL);
}
