/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the files of a profile's images. A file is used only if its build ID is the profile's. */
#ifndef KPROF_IMAGES_H
#define KPROF_IMAGES_H

#include "binary.h"

struct kprof_search {
	char *vmlinux;
	char **directories;	/* build trees and unpacked packages */
};

static inline void kprof_search_clear(struct kprof_search *search)
{
	g_free(search->vmlinux);
	g_strfreev(search->directories);
}

/* Either may be NULL, and both may be one file. */
struct kprof_image {
	struct kprof_binary *lines;
	struct kprof_binary *code;
	const char *other_build;	/* a file that has the right name only */
	bool advised;
};

struct kprof_images;

/* Fails if @search names something that is missing, or another kernel. */
struct kprof_images *kprof_images_new(const struct kprof_profile *profile,
				      const struct kprof_search *search, GError **error);
void kprof_images_free(struct kprof_images *images);
KPROF_DEFINE_AUTO(kprof_images);

struct kprof_image *kprof_images_find(struct kprof_images *images, const char *name);
/* If an image has no source lines, tells once, on stderr, what would bring them. */
void kprof_images_advise(struct kprof_images *images, const char *name);

#endif
