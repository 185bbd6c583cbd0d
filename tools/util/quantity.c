// SPDX-License-Identifier: GPL-2.0
#include <linux/kprof.h>
#include <math.h>

#include "quantity.h"
#include "text.h"

struct unit {
	const char *spellings;
	double factor;
};

struct notation {
	const char *expected;
	const char *base_unit;
	struct unit units[7];
};

static const struct notation notations[] = {
	[KPROF_QUANTITY_COUNT] = {
		"a whole number, such as 5000 or 2M", "",
		{ { "||", 1 }, { "|k|", 1e3 }, { "|m|", 1e6 }, { "|g|", 1e9 } },
	},
	[KPROF_QUANTITY_HZ] = {
		"a rate in whole hertz, such as 4000, 10M, 10MHz or 1e7", " Hz",
		{ { "||hz|", 1 }, { "|k|khz|", 1e3 }, { "|m|mhz|", 1e6 }, { "|g|ghz|", 1e9 } },
	},
	[KPROF_QUANTITY_BYTES] = {
		"a size, such as 512K or 16M", " bytes",
		{ { "||b|", 1 }, { "|k|kb|kib|", 0x1p10 }, { "|m|mb|mib|", 0x1p20 },
		  { "|g|gb|gib|", 0x1p30 } },
	},
	[KPROF_QUANTITY_NS] = {
		"a duration, such as 10, 2.5s, 500ms, 5m or 1h", " ns",
		{ { "||s|sec|", 1e9 }, { "|ms|", 1e6 }, { "|m|min|", 60e9 }, { "|h|", 3600e9 } },
	},
};

/* Returns NAN unless @text is a number and one of the notation's units. */
static double evaluate(const char *text, const struct notation *notation)
{
	g_autoptr(GRegex) form = g_regex_new("^\\s*\\+?((?:[1-9]\\d{0,2}(?:[,_ ]\\d{3})+|\\d+|(?=\\.))(?:\\.\\d+)?(?:e[-+]?\\d+)?)\\s*([a-z%]*)\\s*$",
					     G_REGEX_RAW, 0, NULL);
	g_autofree char *lower = g_ascii_strdown(text, -1);
	g_autofree char *digits = NULL, *name = NULL, *spelling = NULL;
	g_autoptr(GMatchInfo) match = NULL;
	char *end;

	if (!g_regex_match(form, lower, 0, &match))
		return NAN;
	digits = g_match_info_fetch(match, 1);
	end = digits;
	for (const char *digit = digits; *digit; digit++)
		if (!strchr(",_ ", *digit))
			*end++ = *digit;
	*end = '\0';

	name = g_match_info_fetch(match, 2);
	spelling = g_strdup_printf("|%s|", name);
	for (const struct unit *unit = notation->units; unit->spellings; unit++)
		if (strstr(unit->spellings, spelling))
			return g_ascii_strtod(digits, NULL) * unit->factor;
	return NAN;
}

static char *describe_limit(enum kprof_quantity quantity, uint64_t limit)
{
	g_autofree char *count = kprof_text_count(limit);

	if (quantity == KPROF_QUANTITY_NS)
		return kprof_text_time((double)limit);
	return g_strconcat(count, notations[quantity].base_unit, NULL);
}

bool kprof_parse_quantity(const char *option, const char *text, enum kprof_quantity quantity,
			  uint64_t min, uint64_t max, uint64_t *value, GError **error)
{
	bool must_be_whole = quantity == KPROF_QUANTITY_COUNT || quantity == KPROF_QUANTITY_HZ;
	double number;

	if (!text)
		return true;
	number = evaluate(text, &notations[quantity]);
	if (isnan(number) || (must_be_whole && fabs(number - round(number)) > 1e-4))
		return kprof_fail_usage(error, "%s '%s' is not %s", option, text,
					notations[quantity].expected);

	number = round(number);
	if (number < (double)min || number > (double)max) {
		g_autofree char *low = describe_limit(quantity, min);
		g_autofree char *high = describe_limit(quantity, max);

		return kprof_fail_usage(error, "%s '%s' is out of range: give %s to %s", option,
					text, low, high);
	}
	*value = (uint64_t)number;
	return true;
}

bool kprof_parse_percent(const char *option, const char *text, double *percent, GError **error)
{
	static const struct notation notation = { .units = { { "||%|", 1 } } };

	if (!text)
		return true;
	*percent = evaluate(text, &notation);
	return *percent <= 100 ||
	       kprof_fail_usage(error, "%s '%s' is not a percentage from 0 to 100, such as 0.5",
				option, text);
}

bool kprof_parse_choice(const char *option, const char *text, const char *const *choices,
			unsigned int *index, GError **error)
{
	g_autofree char *typed = g_strdup(text), *names = NULL;

	if (!text)
		return true;
	g_strstrip(typed);
	for (*index = 0; choices[*index]; ++*index)
		if (!g_ascii_strcasecmp(typed, choices[*index]))
			return true;
	names = g_strjoinv(", ", (char **)choices);
	return kprof_fail_usage(error, "%s '%s' is not one of: %s", option, text, names);
}

static bool parse_cpu(char *text, guint64 min, guint64 *cpu)
{
	return g_ascii_string_to_unsigned(g_strstrip(text), 10, min, KPROF_MAX_CPUS - 1, cpu, NULL);
}

bool kprof_parse_cpus(const char *option, const char *text, uint32_t *mask, GError **error)
{
	g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
	bool valid = *ranges;

	for (char **range = ranges; valid && *range; range++) {
		g_auto(GStrv) ends = g_strsplit(*range, "-", 2);
		guint64 first, last;

		valid = ends[0] && parse_cpu(ends[0], 0, &first) &&
			parse_cpu(ends[1] ? ends[1] : ends[0], first, &last);
		for (; valid && first <= last; first++)
			mask[first / 32] |= 1U << first % 32;
	}
	return valid || kprof_fail_usage(error, "%s '%s' is not a list of CPUs, such as 0,2-3",
					 option, text);
}

bool kprof_parse_list(const char *option, char ***values, unsigned int max_count, GError **error)
{
	g_autofree char *joined = NULL;
	unsigned int count = 0;

	if (!*values)
		return true;
	joined = g_strjoinv(",", *values);
	g_strfreev(*values);
	*values = g_strsplit(joined, ",", -1);
	for (char **item = *values; *item; item++) {
		char *value = g_steal_pointer(item);

		if (*g_strstrip(value))
			(*values)[count++] = value;
		else
			g_free(value);
	}
	if (!count)
		return kprof_fail_usage(error, "%s is empty", option);
	return count <= max_count ||
	       kprof_fail_usage(error, "%s has %u values, and the limit is %u", option, count,
				max_count);
}
