// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>

#include "match.h"
#include "util/nearest.h"

char *kprof_base_name(const char *name)
{
	return g_strndup(name, strcspn(name, "."));
}

/* Literally first, for names such as [unknown] that look like globs. */
static bool matches(const char *pattern, const char *text)
{
	return !strcmp(pattern, text) || !fnmatch(pattern, text, 0);
}

bool kprof_match_text(char *const *patterns, const char *text)
{
	while (*patterns && !matches(*patterns, text))
		patterns++;
	return *patterns;
}

/* A module may be typed as its file, in which a dash can stand for an underscore. */
static bool matches_image(const char *pattern, size_t length, const char *image)
{
	g_autofree char *name = g_strndup(pattern, length);
	char *suffix = strstr(name, ".ko");

	if (matches(name, image))
		return true;
	if (suffix)
		*suffix = '\0';
	return matches(strcmp(name, "vmlinux") ? g_strdelimit(name, "-", '_') : "kernel", image);
}

bool kprof_match_image(char *const *patterns, const char *image)
{
	while (*patterns && !matches_image(*patterns, strlen(*patterns), image))
		patterns++;
	return *patterns;
}

bool kprof_match_function(char *const *patterns, const struct kprof_function *function)
{
	g_autofree char *base = kprof_base_name(function->name);

	for (; *patterns; patterns++) {
		const char *colon = strchr(*patterns, ':'), *name = colon ? colon + 1 : *patterns;

		if ((matches(name, function->name) || matches(name, base)) &&
		    (!colon || matches_image(*patterns, colon - *patterns, function->image)))
			return true;
	}
	return false;
}

static bool check(char *pattern, const struct kprof_model *model, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *nearest = NULL;

	for (uint32_t id = 0; id < model->functions->list->len; id++) {
		const struct kprof_function *function = kprof_function(model->functions, id);

		if (kprof_match_function((char *[]){ pattern, NULL }, function))
			return true;
		g_ptr_array_add(names, strchr(pattern, ':') ?
				g_strconcat(function->image, ":", function->name, NULL) :
				g_strdup(function->name));
	}
	nearest = kprof_nearest(pattern, names, 3);
	return kprof_fail(error, "no function in the profile matches '%s'; the nearest are %s",
			  pattern, nearest);
}

bool kprof_match_check(char *const *patterns, const struct kprof_model *model, GError **error)
{
	for (; patterns && *patterns; patterns++)
		if (!check(*patterns, model, error))
			return false;
	return true;
}
