// SPDX-License-Identifier: GPL-2.0
#include <json_object.h>

#include "tokens.h"

void kprof_append_number(GString *text, const char *before, uint64_t value)
{
	char digits[20], *end = digits + sizeof(digits), *first = end;

	do {
		*--first = (char)('0' + value % 10);
		value /= 10;
	} while (value);
	for (; *before; before++)
		g_string_append_c(text, *before);
	for (; first < end; first++)
		g_string_append_c(text, *first);
}

char *kprof_quote(const char *text)
{
	struct json_object *string = json_object_new_string(text);
	GString *quoted = g_string_new(json_object_to_json_string_ext(string,
								      JSON_C_TO_STRING_NOSLASHESCAPE));

	json_object_put(string);
	g_string_replace(quoted, "<", "\\u003c", 0);
	return g_string_free(quoted, FALSE);
}
