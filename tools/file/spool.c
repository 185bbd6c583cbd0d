// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "spool.h"

/* Nothing else in the directory is ever counted or removed. */
#define OWN_NAME "^kprof-\\d{8}T\\d{6}\\.\\d{3}Z\\.(data|pb\\.gz)$"

struct file {
	char *path;
	uint64_t bytes;
};

static void free_file(void *data)
{
	g_free(((struct file *)data)->path);
	g_free(data);
}

static void remember(struct kprof_spool *spool, const char *path)
{
	struct file *file;
	struct stat status;

	if (lstat(path, &status) || !S_ISREG(status.st_mode))
		return;
	file = g_new(struct file, 1);
	*file = (struct file){ g_strdup(path), status.st_size };
	spool->bytes += file->bytes;
	g_queue_push_tail(&spool->files, file);
}

static int oldest_first(const void *a, const void *b, void *)
{
	return strcmp(((const struct file *)a)->path, ((const struct file *)b)->path);
}

struct kprof_spool *kprof_spool_open(const char *directory, uint64_t max_bytes, GError **error)
{
	g_autoptr(GRegex) own = g_regex_new(OWN_NAME, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
	g_autoptr(GDir) entries = NULL;
	struct kprof_spool *spool;

	if (!g_mkdir_with_parents(directory, 0777) && !access(directory, R_OK | W_OK))
		entries = g_dir_open(directory, 0, NULL);
	if (!entries) {
		(void)kprof_fail(error, "cannot write into the directory '%s': %s", directory,
				 g_strerror(errno));
		return NULL;
	}

	spool = g_new(struct kprof_spool, 1);
	*spool = (struct kprof_spool){ .directory = g_strdup(directory), .max_bytes = max_bytes };
	for (const char *name; (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(directory, name, NULL);

		if (g_regex_match(own, name, 0, NULL))
			remember(spool, path);
	}
	g_queue_sort(&spool->files, oldest_first, NULL);
	return spool;
}

char *kprof_spool_path(struct kprof_spool *spool, const char *extension)
{
	/* A last interval can be very short, and the clock can be set back. */
	int64_t ms = MAX(g_get_real_time() / 1000, spool->latest_ms + 1);
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(ms / 1000);
	g_autofree char *second = g_date_time_format(time, "%Y%m%dT%H%M%S");
	g_autofree char *name = g_strdup_printf("kprof-%s.%03dZ.%s", second, (int)(ms % 1000), extension);

	spool->latest_ms = ms;
	return g_build_filename(spool->directory, name, NULL);
}

void kprof_spool_add(struct kprof_spool *spool, const char *path)
{
	remember(spool, path);
	while (spool->bytes > spool->max_bytes && spool->files.length > 1) {
		struct file *oldest = g_queue_pop_head(&spool->files);

		/* It is no loss if a collector has taken the file already. */
		spool->removed += !unlink(oldest->path);
		spool->bytes -= oldest->bytes;
		free_file(oldest);
	}
}

void kprof_spool_free(struct kprof_spool *spool)
{
	g_queue_clear_full(&spool->files, free_file);
	g_free(spool->directory);
	g_free(spool);
}
