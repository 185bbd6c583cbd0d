/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Formatted figures to use inside one expression. They are freed with the
 * local variable that a function declares for them:
 *
 *	g_autoptr(GPtrArray) phrases = kprof_phrases_new();
 */
#ifndef KPROF_PHRASES_H
#define KPROF_PHRASES_H

#include "text.h"

static inline GPtrArray *kprof_phrases_new(void)
{
	return g_ptr_array_new_with_free_func(g_free);
}

static inline const char *kprof_phrases_keep(GPtrArray *phrases, char *text)
{
	g_ptr_array_add(phrases, text);
	return text;
}

#define PHRASE(text)		kprof_phrases_keep(phrases, text)
#define COUNT(count)		PHRASE(kprof_text_count(count))
#define TIME(ns)		PHRASE(kprof_text_time(ns))
#define RATE(hz)		PHRASE(kprof_text_rate(hz))
#define PERCENT(part, whole)	PHRASE(kprof_text_percent(part, whole))

#endif
