/* SPDX-License-Identifier: GPL-2.0 */
/* A directory of profiles named by time, of which only the newest are kept. */
#ifndef KPROF_SPOOL_H
#define KPROF_SPOOL_H

#include <stdint.h>

#include "util/cleanup.h"
#include "util/error.h"

struct kprof_spool {
	char *directory;
	uint64_t max_bytes;
	uint64_t bytes;
	uint64_t removed;	/* files, to stay within max_bytes */
	int64_t latest_ms;	/* in the last name that was given out */
	GQueue files;		/* oldest first */
};

/* Makes the directory if need be. What earlier runs left there counts against @max_bytes. */
struct kprof_spool *kprof_spool_open(const char *directory, uint64_t max_bytes, GError **error);
/* The path for a profile that ends now. It sorts after those given before. */
char *kprof_spool_path(struct kprof_spool *spool, const char *extension);
/* Takes note of a file that has been written, and removes the oldest others that no longer fit. */
void kprof_spool_add(struct kprof_spool *spool, const char *path);
void kprof_spool_free(struct kprof_spool *spool);
KPROF_DEFINE_AUTO(kprof_spool);

#endif
