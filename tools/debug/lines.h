/* SPDX-License-Identifier: GPL-2.0 */
/* Source positions, from DWARF. Their text is raw, and lasts as long as the binary. */
#ifndef KPROF_LINES_H
#define KPROF_LINES_H

#include "binary.h"

struct kprof_position {
	const char *function;
	const char *directory;	/* that a relative file starts from; may be NULL */
	const char *file;
	int line;
};

/* The innermost position, without its function. */
bool kprof_line_at(struct kprof_binary *binary, uint64_t address, struct kprof_position *position);
/* struct kprof_position: the function's own line, then one in each call that is inlined there. */
GArray *kprof_frames_at(struct kprof_binary *binary, uint64_t address);
/* "file:line", printable. The caller frees it. */
char *kprof_position_text(const struct kprof_position *position, bool whole_path);

#endif
