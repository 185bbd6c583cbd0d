// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "labels.h"
#include "util/text.h"

char *kprof_label(const char *name)
{
	GString *label = g_string_new(*name ? NULL : "[nameless]");

	for (const char *next = name; *next; next++)
		if (*next == ' ' && (next == name || !next[1]))
			g_string_append(label, "\\x20");
		else
			g_string_append_c(label, *next);
	return g_string_free(label, FALSE);
}

char *kprof_function_label(const struct kprof_function *function)
{
	g_autofree char *name = kprof_label(function->name);

	if (!function->symbol || !strcmp(function->image, "kernel"))
		return g_steal_pointer(&name);
	return g_strdup_printf("%s [%s]", name, function->image);
}

GPtrArray *kprof_labels_new(const struct kprof_model *model)
{
	g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);

	for (uint32_t id = 0; id < model->functions->list->len; id++) {
		char *label = kprof_function_label(kprof_function(model->functions, id));
		unsigned int count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, label));

		g_ptr_array_add(labels, label);
		g_hash_table_insert(uses, g_strdup(label), GUINT_TO_POINTER(count + 1));
	}
	for (uint32_t id = 0; id < labels->len; id++) {
		uint32_t symbol = kprof_function(model->functions, id)->symbol;
		g_autofree char *shared = NULL;

		if (!symbol || GPOINTER_TO_UINT(g_hash_table_lookup(uses, labels->pdata[id])) == 1)
			continue;
		shared = labels->pdata[id];
		labels->pdata[id] = g_strdup_printf("%s@%03" PRIx64, shared,
						    kprof_profile_symbol(model->profile, symbol)->address &
						    KPROF_PAGE_OFFSET);
	}
	return labels;
}

char *kprof_task_label(const struct kprof_path_row *root)
{
	g_autofree char *name = kprof_text_escape(root->task_name, sizeof(root->task_name));

	return kprof_label(name);
}
