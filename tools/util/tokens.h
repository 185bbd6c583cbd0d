/* SPDX-License-Identifier: GPL-2.0 */
/* Pieces of output that has millions of figures, where printf() would be most of the cost. */
#ifndef KPROF_TOKENS_H
#define KPROF_TOKENS_H

#include <glib.h>
#include <stdint.h>

void kprof_append_number(GString *text, const char *before, uint64_t value);
/* @value / 10^@decimals, with spaces before it to fill @width. */
void kprof_append_fixed(GString *text, size_t width, uint64_t value, unsigned int decimals);
/* Adds spaces until the text is this long. */
void kprof_pad(GString *text, size_t length);
/* As a JSON string that is also safe inside an HTML script element. The caller frees it. */
char *kprof_quote(const char *text);
void kprof_append_quoted(GString *text, const char *before, const char *value);

static inline uint64_t kprof_round(double value)
{
	return (uint64_t)CLAMP(value + 0.5, 0, 0x1p63);
}

#endif
