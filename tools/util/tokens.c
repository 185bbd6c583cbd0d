// SPDX-License-Identifier: GPL-2.0
#include <json_object.h>

#include "tokens.h"

void kprof_append_number(GString *text, const char *before, uint64_t value)
{
	for (; *before; before++)
		g_string_append_c(text, *before);
	kprof_append_fixed(text, 0, value, 0);
}

void kprof_append_fixed(GString *text, size_t width, uint64_t value, unsigned int decimals)
{
	char digits[32], *end = digits + sizeof(digits), *first = end;

	for (unsigned int place = 0; value || place <= decimals; place++, value /= 10) {
		if (place && place == decimals)
			*--first = '.';
		*--first = (char)('0' + value % 10);
	}
	for (; width > (size_t)(end - first); width--)
		g_string_append_c(text, ' ');
	for (; first < end; first++)
		g_string_append_c(text, *first);
}

void kprof_pad(GString *text, size_t length)
{
	while (text->len < length)
		g_string_append_c(text, ' ');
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

void kprof_append_quoted(GString *text, const char *before, const char *value)
{
	g_autofree char *quoted = kprof_quote(value);

	g_string_append(g_string_append(text, before), quoted);
}
