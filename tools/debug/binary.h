/* SPDX-License-Identifier: GPL-2.0 */
/* One ELF file, which may be compressed: a vmlinux, a module, or the debug file of either. */
#ifndef KPROF_BINARY_H
#define KPROF_BINARY_H

#include <elfutils/libdwfl.h>

#include "model/profile.h"
#include "util/error.h"

struct kprof_binary {
	char *path;
	char *build_id;		/* hex digits, or empty */
	Dwfl *session;
	Dwfl_Module *module;
	GHashTable *symbols;	/* name -> GArray of indexes; filled on first use */
};

struct kprof_binary *kprof_binary_open(const char *path, GError **error);
/* Looks under /usr/lib/debug/.build-id, and then asks the servers in DEBUGINFOD_URLS. */
struct kprof_binary *kprof_binary_fetch(const char *build_id);
void kprof_binary_free(struct kprof_binary *binary);
KPROF_DEFINE_AUTO(kprof_binary);

bool kprof_binary_has_lines(struct kprof_binary *binary);
bool kprof_binary_has_code(struct kprof_binary *binary);
/* Gives the file's own address for a symbol of the profile. Fails rather than guess. */
bool kprof_binary_locate(struct kprof_binary *binary, const struct kprof_symbol *symbol,
			 uint64_t *address, uint64_t *size);
/* NULL if the file does not hold these bytes. */
const uint8_t *kprof_binary_code(struct kprof_binary *binary, uint64_t address, uint64_t size);

#endif
