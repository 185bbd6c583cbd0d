// SPDX-License-Identifier: GPL-2.0
#include "source.h"
#include "util/text.h"

struct kprof_sources {
	const char *tree;
	GHashTable *files;	/* path -> its lines, or NULL */
};

struct kprof_sources *kprof_sources_new(const char *tree)
{
	struct kprof_sources *sources = g_new(struct kprof_sources, 1);

	sources->tree = tree;
	sources->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					       (GDestroyNotify)g_strfreev);
	return sources;
}

void kprof_sources_free(struct kprof_sources *sources)
{
	g_hash_table_unref(sources->files);
	g_free(sources);
}

static char **read_lines(const char *path)
{
	g_autofree char *content = NULL;

	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
	    !g_file_get_contents(path, &content, NULL, NULL))
		return NULL;
	return g_strsplit_set(content, "\n", -1);
}

/* The tree was somewhere else when it was built, so ever shorter ends of the path are tried. */
static char **find_lines(const char *tree, const char *path)
{
	for (const char *end = path; tree && end; end = strchr(end + 1, '/')) {
		g_autofree char *moved = g_build_filename(tree, end, NULL);
		char **lines = read_lines(moved);

		if (lines)
			return lines;
	}
	return read_lines(path);
}

char *kprof_source_text(struct kprof_sources *sources, const struct kprof_position *position)
{
	bool relative = position->directory && !g_path_is_absolute(position->file);
	g_autofree char *path = g_build_filename(relative ? position->directory : "",
						 position->file, NULL);
	char **lines;

	if (!*path)
		return NULL;
	if (!g_hash_table_lookup_extended(sources->files, path, NULL, (void **)&lines)) {
		lines = find_lines(sources->tree, path);
		g_hash_table_insert(sources->files, g_steal_pointer(&path), lines);
	}
	if (!lines || position->line < 1 || (unsigned int)position->line > g_strv_length(lines))
		return NULL;
	return kprof_text_escape(g_strstrip(g_strdelimit(lines[position->line - 1], "\t", ' ')),
				 SIZE_MAX);
}
