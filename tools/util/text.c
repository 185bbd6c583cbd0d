// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>

#include "text.h"

/* Any byte that is not part of a printable UTF-8 character becomes \xNN. */
char *kprof_text_escape(const char *bytes, size_t max_length)
{
	const char *end = bytes + strnlen(bytes, max_length);
	const char *plain = bytes;
	GString *text;

	while (bytes < end && *bytes >= ' ' && *bytes <= '~')
		bytes++;
	text = g_string_new_len(plain, bytes - plain);
	while (bytes < end) {
		gunichar character = g_utf8_get_char_validated(bytes, end - bytes);

		if (g_unichar_validate(character) && g_unichar_isprint(character)) {
			g_string_append_unichar(text, character);
			bytes = g_utf8_next_char(bytes);
		} else {
			g_string_append_printf(text, "\\x%02x", (unsigned char)*bytes++);
		}
	}
	return g_string_free(text, FALSE);
}

char *kprof_text_hex(const void *bytes, size_t size)
{
	GString *digits = g_string_new(NULL);

	for (size_t i = 0; i < size; i++)
		g_string_append_printf(digits, "%02x", ((const uint8_t *)bytes)[i]);
	return g_string_free(digits, FALSE);
}

/* With commas in every locale, so that scripts see one form. */
char *kprof_text_count(uint64_t count)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%" PRIu64, count);
	for (gssize comma = (gssize)text->len - 3; comma > 0; comma -= 3)
		g_string_insert_c(text, comma, ',');
	return g_string_free(text, FALSE);
}

/* GLib's no-break space would hide the unit from grep and awk. */
char *kprof_text_bytes(uint64_t bytes)
{
	g_autofree char *size = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
	GString *text = g_string_new(size);

	g_string_replace(text, "\u00a0", " ", 0);
	return g_string_free(text, FALSE);
}

char *kprof_text_offset(int64_t offset)
{
	return g_strdup_printf("%c0x%" PRIx64, offset < 0 ? '-' : '+', ABS(offset));
}

static const char *scale_down(double *value, const char *const units[4])
{
	int step = 0;

	for (; step < 3 && *value >= 999.5; step++)
		*value /= 1000;
	return units[step];
}

char *kprof_text_time(double ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	const char *unit = scale_down(&ns, units);
	int decimals = ns >= 99.95 ? 0 : (ns >= 9.995 || unit == units[0]) ? 1 : 2;

	return g_strdup_printf("%.*f %s", decimals, ns, unit);
}

char *kprof_text_rate(double hz)
{
	static const char *const units[] = { "Hz", "kHz", "MHz", "GHz" };
	const char *unit = scale_down(&hz, units);

	return g_strdup_printf("%.4g %s", hz, unit);
}

char *kprof_text_percent(double part, double whole)
{
	return g_strdup_printf("%.2f%%", kprof_percent(part, whole));
}

char *kprof_text_cpu_list(const GArray *ascending_ids)
{
	const unsigned int *ids = (const unsigned int *)ascending_ids->data;
	GString *text = g_string_new(NULL);

	for (unsigned int first = 0, last; first < ascending_ids->len; first = last + 1) {
		last = first;
		while (last + 1 < ascending_ids->len && ids[last + 1] == ids[last] + 1)
			last++;
		g_string_append_printf(text, "%s%u", first ? "," : "", ids[first]);
		if (last > first)
			g_string_append_printf(text, "-%u", ids[last]);
	}
	return g_string_free(text, FALSE);
}

void kprof_tell(const char *format, ...)
{
	g_autofree char *message = NULL, *line = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	line = kprof_text_escape(message, SIZE_MAX);
	fprintf(stderr, "kprofctl: %s\n", line);
}
