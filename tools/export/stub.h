/* SPDX-License-Identifier: GPL-2.0 */
/* An ELF file that has symbols and no code, for tools that take names from nothing else. */
#ifndef KPROF_STUB_H
#define KPROF_STUB_H

#include <stdint.h>

#include "util/error.h"

struct kprof_stub_symbol {
	char *name;
	uint64_t address;
	uint64_t size;
};

/* @symbols has at least one, and they rise. The file is 64-bit and little-endian. */
bool kprof_stub_write(const char *path, const GArray *symbols, GError **error);

#endif
