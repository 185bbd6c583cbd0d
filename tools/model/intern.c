// SPDX-License-Identifier: GPL-2.0
#include "intern.h"

struct entry {
	struct kprof_path_row path;
	uint32_t id;
};

static unsigned int hash_path(const void *data)
{
	uint32_t words[sizeof(struct kprof_path_row) / sizeof(uint32_t)], hash = 0;

	memcpy(words, data, sizeof(words));
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		hash = hash * 0x9e3779b1U + words[i];
	return hash;
}

static int same_path(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(struct kprof_path_row));
}

GHashTable *kprof_path_index_new(void)
{
	return g_hash_table_new_full(hash_path, same_path, g_free, NULL);
}

uint32_t kprof_path_intern(GHashTable *index, struct kprof_cpu_profile *cpu,
			   const struct kprof_path_row *path)
{
	struct entry *entry = g_hash_table_lookup(index, path);

	if (!entry) {
		entry = g_new(struct entry, 1);
		*entry = (struct entry){ *path, kprof_cpu_add_path(cpu, path) };
		g_hash_table_add(index, entry);
	}
	return entry->id;
}
