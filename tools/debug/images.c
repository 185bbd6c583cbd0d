// SPDX-License-Identifier: GPL-2.0
#include <fts.h>

#include "images.h"
#include "util/text.h"

struct kprof_images {
	const struct kprof_profile *profile;
	const struct kprof_search *search;
	GHashTable *found;	/* name -> struct kprof_image */
	GHashTable *candidates;	/* name -> GPtrArray of paths; filled on first use */
	GPtrArray *binaries;
};

/* The image that a file of this name may hold, or NULL. */
static char *image_of_file(const char *name)
{
	const char *suffix = g_strrstr(name, ".ko");

	if (g_str_has_prefix(name, "vmlinux") && !g_str_has_suffix(name, ".o") &&
	    !g_str_has_suffix(name, ".a"))
		return g_strdup("kernel");
	if (!suffix || (suffix[3] && suffix[3] != '.'))
		return NULL;
	return g_strdelimit(g_strndup(name, suffix - name), "-", '_');
}

static void add_candidates(struct kprof_images *images, const char *top, int max_depth)
{
	FTS *walk = fts_open((char *[]){ (char *)top, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW |
			     FTS_NOCHDIR | FTS_NOSTAT, NULL);

	if (!walk)
		return;
	for (FTSENT *entry; (entry = fts_read(walk));) {
		g_autofree char *image = image_of_file(entry->fts_name);
		GPtrArray *paths;

		if (entry->fts_level >= max_depth)
			fts_set(walk, entry, FTS_SKIP);
		if (!image || !g_file_test(entry->fts_path, G_FILE_TEST_IS_REGULAR))
			continue;
		paths = g_hash_table_lookup(images->candidates, image);
		if (!paths) {
			paths = g_ptr_array_new_with_free_func(g_free);
			g_hash_table_insert(images->candidates, g_steal_pointer(&image), paths);
		}
		g_ptr_array_add(paths, g_strdup(entry->fts_path));
	}
	fts_close(walk);
}

static void list_candidates(struct kprof_images *images)
{
	static const struct {
		const char *before_release, *after;
	} places[] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/lib/modules/", "" },
		{ "/boot/vmlinux-", "" },
	};
	const char *release = images->profile->kernel_release;
	bool is_file_name = g_ascii_isalnum(*release) && !strchr(release, '/');

	images->candidates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						   (GDestroyNotify)g_ptr_array_unref);
	for (char **directory = images->search->directories; directory && *directory; directory++)
		add_candidates(images, *directory, INT_MAX);
	add_candidates(images, ".", 1);
	for (size_t i = 0; is_file_name && i < G_N_ELEMENTS(places); i++) {
		g_autofree char *path = g_strconcat(places[i].before_release, release,
						    places[i].after, NULL);

		add_candidates(images, path, INT_MAX);
	}
}

/* NULL unless the profile has one for the image. */
static const char *build_id_of(const struct kprof_images *images, const char *name)
{
	const char *digits = g_hash_table_lookup(images->profile->build_ids, name);

	return digits && *digits && !digits[strspn(digits, "0123456789abcdef")] ? digits : NULL;
}

/* Takes @binary, which may be NULL. */
static void consider(struct kprof_images *images, struct kprof_image *image, const char *build_id,
		     struct kprof_binary *binary)
{
	if (!binary)
		return;
	g_ptr_array_add(images->binaries, binary);
	if (strcmp(binary->build_id, build_id) != 0) {
		image->other_build = binary->path;
		return;
	}
	if (!image->lines && kprof_binary_has_lines(binary))
		image->lines = binary;
	if (!image->code && kprof_binary_has_code(binary))
		image->code = binary;
}

static struct kprof_image *add_image(struct kprof_images *images, const char *name)
{
	struct kprof_image *image = g_new0(struct kprof_image, 1);

	g_hash_table_insert(images->found, (char *)name, image);
	return image;
}

struct kprof_image *kprof_images_find(struct kprof_images *images, const char *name)
{
	struct kprof_image *image = g_hash_table_lookup(images->found, name);
	const char *build_id = build_id_of(images, name);
	const GPtrArray *paths;

	if (image)
		return image;
	image = add_image(images, name);
	if (!build_id)
		return image;
	if (!images->candidates)
		list_candidates(images);
	paths = g_hash_table_lookup(images->candidates, name);
	for (unsigned int i = 0; paths && i < paths->len && !(image->lines && image->code); i++)
		consider(images, image, build_id, kprof_binary_open(paths->pdata[i], NULL));
	if (!image->lines)
		consider(images, image, build_id, kprof_binary_fetch(build_id));
	return image;
}

void kprof_images_advise(struct kprof_images *images, const char *name)
{
	struct kprof_image *image = kprof_images_find(images, name);
	g_autofree char *other = NULL;

	if (image->lines || image->advised)
		return;
	image->advised = true;
	if (!build_id_of(images, name)) {
		kprof_tell("the profile has no build ID to find %s by: it is generated code, was unloaded before the dump, or was merged from several builds",
			   name);
		return;
	}
	if (image->other_build)
		other = g_strdup_printf(" (%s is another build)", image->other_build);
	kprof_tell("no debug information for %s with build ID %s%s: install linux-image-%s-dbg, give %s--debug-dir, or set DEBUGINFOD_URLS",
		   name, build_id_of(images, name), other ? other : "",
		   images->profile->kernel_release, strcmp(name, "kernel") ? "" : "--vmlinux or ");
}

static bool use_vmlinux(struct kprof_images *images, const char *path, GError **error)
{
	const char *build_id = build_id_of(images, "kernel");
	struct kprof_image *image = add_image(images, "kernel");
	struct kprof_binary *binary;

	if (!build_id)
		return kprof_fail(error, "the profile has no build ID of one kernel to check %s against",
				  path);
	binary = kprof_binary_open(path, error);
	consider(images, image, build_id, binary);
	return binary && (!image->other_build ||
			  kprof_fail(error, "%s is not the profiled kernel: its build ID is %s, not %s",
				     path, *binary->build_id ? binary->build_id : "missing", build_id));
}

struct kprof_images *kprof_images_new(const struct kprof_profile *profile,
				      const struct kprof_search *search, GError **error)
{
	struct kprof_images *images kprof_auto(kprof_images) = g_new0(struct kprof_images, 1);

	images->profile = profile;
	images->search = search;
	images->found = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	images->binaries = g_ptr_array_new_with_free_func((GDestroyNotify)kprof_binary_free);
	for (char **directory = search->directories; directory && *directory; directory++) {
		if (!g_file_test(*directory, G_FILE_TEST_IS_DIR)) {
			(void)kprof_fail(error, "--debug-dir '%s' is not a directory", *directory);
			return NULL;
		}
	}
	if (search->vmlinux && !use_vmlinux(images, search->vmlinux, error))
		return NULL;
	return g_steal_pointer(&images);
}

void kprof_images_free(struct kprof_images *images)
{
	g_clear_pointer(&images->candidates, g_hash_table_unref);
	g_hash_table_unref(images->found);
	g_ptr_array_unref(images->binaries);
	g_free(images);
}
