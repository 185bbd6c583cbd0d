// SPDX-License-Identifier: GPL-2.0
#include "nearest.h"

#define MAX_COMPARED 64

/* The edit distance, ignoring case. */
static size_t distance(const char *typed, const char *name)
{
	size_t length = strnlen(typed, MAX_COMPARED), row[MAX_COMPARED + 1];

	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *name; name++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			size_t changed = diagonal +
					 (g_ascii_tolower(typed[i - 1]) != g_ascii_tolower(*name));

			diagonal = row[i];
			row[i] = MIN(changed, MIN(row[i], row[i - 1]) + 1);
		}
	}
	return row[length];
}

static int compare_distance(const void *left, const void *right, void *typed)
{
	return (int)distance(typed, *(char *const *)left) -
	       (int)distance(typed, *(char *const *)right);
}

char *kprof_nearest(const char *typed, GPtrArray *names, unsigned int count)
{
	GString *list = g_string_new(NULL);

	g_ptr_array_sort_with_data(names, compare_distance, (void *)typed);
	for (unsigned int i = 0; i < MIN(count, names->len); i++)
		g_string_append_printf(list, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
	return g_string_free(list, FALSE);
}
