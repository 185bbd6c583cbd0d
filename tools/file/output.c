// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"

struct kprof_output {
	char *path;
	char *temporary;	/* NULL once published, and for a device or pipe */
	int fd;
	off_t size;
};

static bool fail_with_errno(const struct kprof_output *output, GError **error)
{
	return kprof_fail(error, "cannot write %s: %s", output->path, g_strerror(errno));
}

/* So that whoever typed sudo can read the profile afterwards. */
static void give_to_sudo_user(int fd)
{
	const char *user = g_getenv("SUDO_UID");
	guint64 uid;

	if (user && g_ascii_string_to_unsigned(user, 10, 0, G_MAXUINT32, &uid, NULL) &&
	    fchown(fd, uid, (gid_t)-1))
		errno = 0;
}

static bool is_standard_output(const char *path, const struct stat *file)
{
	struct stat out;

	return !strcmp(path, "-") || (file && !S_ISCHR(file->st_mode) && !fstat(1, &out) &&
				      out.st_dev == file->st_dev && out.st_ino == file->st_ino);
}

static bool open_file(struct kprof_output *output, GError **error)
{
	struct stat file;
	bool exists = !stat(output->path, &file);

	if (!*output->path)
		return kprof_fail_usage(error, "the output file's name is empty");
	if (is_standard_output(output->path, exists ? &file : NULL))
		return kprof_fail_usage(error,
					"cannot write %s: standard output carries the report; name a file",
					output->path);
	if (exists && !S_ISREG(file.st_mode)) {
		output->fd = open(output->path, O_WRONLY | O_CLOEXEC);
		return output->fd >= 0 || fail_with_errno(output, error);
	}

	output->temporary = g_strconcat(output->path, ".XXXXXX", NULL);
	output->fd = g_mkstemp_full(output->temporary, O_WRONLY | O_CLOEXEC, 0600);
	if (output->fd < 0)
		return fail_with_errno(output, error);
	give_to_sudo_user(output->fd);
	return true;
}

struct kprof_output *kprof_output_open(const char *path, GError **error)
{
	struct kprof_output *output kprof_auto(kprof_output) = g_new0(struct kprof_output, 1);

	output->path = g_strdup(path);
	output->fd = -1;
	return open_file(output, error) ? g_steal_pointer(&output) : NULL;
}

bool kprof_output_append(struct kprof_output *output, const void *bytes, size_t size,
			 GError **error)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = write(output->fd, (const char *)bytes + done, size - done);

		if (written < 0) {
			fail_with_errno(output, error);
			if (ftruncate(output->fd, output->size))
				errno = 0;
			return false;
		}
		done += written;
	}
	output->size += (off_t)size;
	return true;
}

bool kprof_output_publish(struct kprof_output *output, bool durable, GError **error)
{
	g_autofree char *old = g_strconcat(output->path, ".old", NULL);

	/* Devices and pipes cannot be synced. */
	if (durable && fsync(output->fd) && errno != EINVAL)
		return fail_with_errno(output, error);
	if (!output->temporary)
		return true;
	if (rename(output->path, old) && errno != ENOENT)
		return kprof_fail(error, "cannot keep the existing %s as %s: %s", output->path, old,
				  g_strerror(errno));
	if (rename(output->temporary, output->path))
		return fail_with_errno(output, error);
	g_clear_pointer(&output->temporary, g_free);
	return true;
}

void kprof_output_free(struct kprof_output *output)
{
	if (output->fd >= 0) {
		close(output->fd);
		if (output->temporary)
			unlink(output->temporary);
	}
	g_free(output->temporary);
	g_free(output->path);
	g_free(output);
}

int kprof_output_descriptor(const struct kprof_output *output)
{
	return output->fd;
}

bool kprof_output_write(const char *path, const GString *content, GError **error)
{
	struct kprof_output *output kprof_auto(kprof_output) = kprof_output_open(path, error);

	return output && kprof_output_append(output, content->str, content->len, error) &&
	       kprof_output_publish(output, false, error);
}
