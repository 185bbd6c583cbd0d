// SPDX-License-Identifier: GPL-2.0
/* Looking things up in kprofctl's output. */
#include <math.h>
#include <stdio.h>

#include "support.h"

struct json_object *member(struct json_object *object, const char *path)
{
	struct json_object *found;

	return json_pointer_get(object, path, &found) ? NULL : found;
}

static struct json_object *required(struct json_object *object, const char *path)
{
	struct json_object *found = member(object, path);

	if (!found)
		fail("no %s in %.300s", path, json_object_to_json_string(object));
	return found;
}

double number(struct json_object *object, const char *path)
{
	return json_object_get_double(required(object, path));
}

const char *text(struct json_object *object, const char *path)
{
	return json_object_get_string(required(object, path));
}

struct json_object **elements(struct json_object *object, const char *path)
{
	struct json_object *array = required(object, path);
	size_t length = json_object_array_length(array);
	struct json_object **list = keep(g_new0(struct json_object *, length + 1));

	for (size_t i = 0; i < length; i++)
		list[i] = json_object_array_get_idx(array, i);
	return list;
}

static struct json_object *find_named(struct json_object *object, const char *path, const char *name)
{
	struct json_object **row = elements(object, path);

	while (*row && strcmp(text(*row, "/name"), name) != 0)
		row++;
	return *row;
}

struct json_object *named(struct json_object *object, const char *path, const char *name)
{
	struct json_object *row = find_named(object, path, name);

	if (!row)
		fail("the report has no %s in %s", name, path);
	return row;
}

struct json_object *find_function(struct json_object *report, const char *name)
{
	return find_named(report, "/functions", name);
}

struct json_object *function(struct json_object *report, const char *name)
{
	return named(report, "/functions", name);
}

const char *table_of(struct json_object *object, const char *path, const char *keys)
{
	g_auto(GStrv) columns = g_strsplit(keys, " ", -1);
	GString *table = g_string_new(NULL);

	for (struct json_object **row = elements(object, path); *row; row++)
		for (char **key = columns; *key; key++)
			g_string_append_printf(table, "%s%c", text(*row, *key), key[1] ? ' ' : '|');
	return keep(g_string_free(table, FALSE));
}

const char *squeezed(const char *output)
{
	g_autoptr(GRegex) spare = g_regex_new("^ +| +$| (?= )", G_REGEX_MULTILINE, 0, NULL);

	return keep(g_regex_replace_literal(spare, output, -1, 0, "", 0, NULL));
}

double per_call(struct json_object *report, const char *name, const char *path)
{
	struct json_object *row = function(report, name);

	return number(row, path) / number(row, "/calls");
}

bool has_note(struct json_object *report, const char *part)
{
	return strstr(text(report, "/notes"), part);
}

const char *stack_of(struct json_object *sample)
{
	GString *stack = g_string_new(NULL);

	for (struct json_object **frame = elements(sample, "/stack"); *frame; frame++)
		g_string_append_printf(stack, "%s<", json_object_get_string(*frame));
	return keep(g_string_free(stack, FALSE));
}

bool is_near(const char *what, double value, double truth, double tolerance)
{
	if (fabs(value - truth) <= tolerance)
		return true;
	fprintf(stderr, "# %s is %.10g, not %.10g within %.4g\n", what, value, truth, tolerance);
	return false;
}

bool contains(const char *whole, const char *part)
{
	if (!strstr(whole, part))
		fprintf(stderr, "# '%s' is not in: %.2000s\n", part, whole);
	return strstr(whole, part);
}

bool is_accounted_for(struct json_object *report)
{
	bool whole = !member(report, "/calls") ||
		     is_near("returns + open + missed",
			     number(report, "/calls/returns") + number(report, "/calls/open") +
				     number(report, "/calls/missed"),
			     number(report, "/calls/entries"), 0);

	for (struct json_object **event = elements(report, "/events"); *event; event++)
		whole &= is_near("kept + lost + in_hook",
				 number(*event, "/kept") + number(*event, "/lost") +
					 number(*event, "/in_hook"),
				 number(*event, "/produced"), 0);
	return whole;
}
