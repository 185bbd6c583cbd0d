/* SPDX-License-Identifier: GPL-2.0 */
/* Short forms for building JSON. With a NULL key, each appends to an array. */
#ifndef KPROF_JSON_BUILD_H
#define KPROF_JSON_BUILD_H

#include <glib.h>
#include <json_object.h>
#include <stdio.h>

#include "tokens.h"

static inline struct json_object *kprof_json_add(struct json_object *parent, const char *key,
						 struct json_object *value)
{
	if (key)
		json_object_object_add(parent, key, value);
	else
		json_object_array_add(parent, value);
	return value;
}

static inline struct json_object *kprof_json_object(struct json_object *parent, const char *key)
{
	return kprof_json_add(parent, key, json_object_new_object());
}

static inline struct json_object *kprof_json_array(struct json_object *parent, const char *key)
{
	return kprof_json_add(parent, key, json_object_new_array());
}

static inline void kprof_json_text(struct json_object *parent, const char *key, const char *text)
{
	kprof_json_add(parent, key, json_object_new_string(text));
}

static inline void kprof_json_count(struct json_object *parent, const char *key, uint64_t count)
{
	kprof_json_add(parent, key, json_object_new_uint64(count));
}

static inline void kprof_json_rounded(struct json_object *parent, const char *key, double value)
{
	kprof_json_count(parent, key, kprof_round(value));
}

static inline void kprof_json_real(struct json_object *parent, const char *key, double value)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(digits, sizeof(digits), "%.6g", value);
	kprof_json_add(parent, key, json_object_new_double_s(value, digits));
}

/* Prints @object, and frees it. */
static inline void kprof_json_print(struct json_object *object, FILE *out)
{
	fputs(json_object_to_json_string_ext(object, JSON_C_TO_STRING_SPACED |
						     JSON_C_TO_STRING_NOSLASHESCAPE), out);
	json_object_put(object);
}

/* The same, as a line of its own. */
static inline void kprof_json_finish(struct json_object *root, FILE *out)
{
	kprof_json_print(root, out);
	fputc('\n', out);
}

#endif
