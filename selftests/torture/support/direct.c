// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "direct.h"
#include "torture.h"

struct kprof_link *open_link(void)
{
	GError *error = NULL;
	struct kprof_link *link = kprof_link_open(&error);

	if (!link)
		fail("%s", error->message);
	return link;
}

struct kprof_settings *parse_settings(const char *options)
{
	GOptionContext *context = g_option_context_new(NULL);
	struct kprof_settings *settings = kprof_settings_new(context);
	GError *error = NULL;
	char **argv;

	if (!g_shell_parse_argv(keep(g_strconcat("start ", options, NULL)), NULL, &argv, &error) ||
	    !g_option_context_parse_strv(context, &argv, &error) ||
	    !kprof_settings_resolve(settings, &error))
		fail("%s: %s", options, error->message);
	return settings;
}

/* EIO if the request or its answer was lost. */
static int outcome_of(const struct kprof_link *link, bool succeeded)
{
	return succeeded ? 0 : kprof_link_errno(link) ?: EIO;
}

int try_start(struct kprof_link *link, const struct kprof_settings *settings)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();
	g_autoptr(GError) error = NULL;

	return outcome_of(link, kprof_control_start(link, settings, KPROF_BINDING_NONE, profile, &error));
}

int try_send(struct kprof_link *link)
{
	g_autoptr(GError) error = NULL;

	return outcome_of(link, kprof_link_send(link, NULL, NULL, &error));
}

int try_command(struct kprof_link *link, enum kprof_cmd command)
{
	kprof_link_begin(link, command);
	return try_send(link);
}
