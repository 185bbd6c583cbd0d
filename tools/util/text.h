/* SPDX-License-Identifier: GPL-2.0 */
/* Names and figures as people read them. The caller frees each result. */
#ifndef KPROF_TEXT_H
#define KPROF_TEXT_H

#include <glib.h>
#include <stdint.h>

static inline double kprof_percent(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

char *kprof_text_escape(const char *bytes, size_t max_length);
char *kprof_text_hex(const void *bytes, size_t size);
char *kprof_text_count(uint64_t count);
char *kprof_text_bytes(uint64_t bytes);
char *kprof_text_offset(int64_t offset);
char *kprof_text_time(double ns);
char *kprof_text_rate(double hz);
char *kprof_text_percent(double part, double whole);
char *kprof_text_cpu_list(const GArray *ascending_ids);

/* Writes one line to stderr. */
G_GNUC_PRINTF(1, 2) void kprof_tell(const char *format, ...);

#endif
