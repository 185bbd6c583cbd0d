/* SPDX-License-Identifier: GPL-2.0 */
/* Pieces of text formats that are too large to build as a whole. */
#ifndef KPROF_TOKENS_H
#define KPROF_TOKENS_H

#include <glib.h>
#include <stdint.h>

/* Appends @before and the digits. For millions of numbers, printf() would be most of the cost. */
void kprof_append_number(GString *text, const char *before, uint64_t value);
/* As a JSON string that is also safe inside an HTML script element. The caller frees it. */
char *kprof_quote(const char *text);

#endif
