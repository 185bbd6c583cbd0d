// SPDX-License-Identifier: GPL-2.0
/*
 * Fuzzes whole command lines, one argument to a line.
 *
 * A command line can name any file or program, so the linker's --wrap ends each
 * command where it would first act on one. Only report and annotate, which
 * write nothing, go on to match their patterns against a real profile.
 */
#include <signal.h>

#include "capture/link.h"
#include "capture/tally.h"
#include "debug/images.h"
#include "file/reader.h"
#include "file/writer.h"
#include "fuzz.h"

/* The Makefile wraps each function that has a __wrap_ here. */
/* NOLINTBEGIN(misc-use-internal-linkage, readability-redundant-parentheses) */
typeof(g_option_context_parse) __wrap_g_option_context_parse, __real_g_option_context_parse;
typeof(kprof_images_new) __wrap_kprof_images_new, __real_kprof_images_new;
typeof(kprof_link_open) __wrap_kprof_link_open;
typeof(kprof_profile_read) __wrap_kprof_profile_read, __real_kprof_profile_read;
typeof(kprof_tally_open) __wrap_kprof_tally_open;
typeof(kprof_writer_open) __wrap_kprof_writer_open;
/* NOLINTEND(misc-use-internal-linkage, readability-redundant-parentheses) */

static const char *profile_path;

static void *stop_here(GError **error)
{
	(void)kprof_fail(error, "the arguments were accepted");
	return NULL;
}

/* GLib exits once it has printed the help. */
gboolean __wrap_g_option_context_parse(GOptionContext *context, int *argc, char ***argv,
				       GError **error)
{
	g_option_context_set_help_enabled(context, FALSE);
	return __real_g_option_context_parse(context, argc, argv, error);
}

struct kprof_images *__wrap_kprof_images_new(const struct kprof_profile *profile,
					     [[maybe_unused]] const struct kprof_search *search,
					     GError **error)
{
	static const struct kprof_search nowhere;

	return __real_kprof_images_new(profile, &nowhere, error);
}

struct kprof_link *__wrap_kprof_link_open(GError **error)
{
	return stop_here(error);
}

struct kprof_profile *__wrap_kprof_profile_read([[maybe_unused]] const char *path, bool keep_samples,
						GError **error)
{
	return profile_path ? __real_kprof_profile_read(profile_path, keep_samples, error) :
			      stop_here(error);
}

struct kprof_tally *__wrap_kprof_tally_open([[maybe_unused]] const struct kprof_events *events,
					    [[maybe_unused]] const struct kprof_scope *scope,
					    GError **error)
{
	return stop_here(error);
}

struct kprof_writer *__wrap_kprof_writer_open([[maybe_unused]] const char *path, GError **error)
{
	return stop_here(error);
}

int LLVMFuzzerInitialize([[maybe_unused]] int *argc, [[maybe_unused]] char ***argv)
{
	prepare_process();
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autofree char *lines = g_strndup((const char *)bytes, size);
	g_auto(GStrv) words = g_strsplit(lines, "\n", -1);
	bool only_reads = !g_strcmp0(words[0], "report") || !g_strcmp0(words[0], "annotate");
	sigset_t signals;

	profile_path = only_reads ? KNOWN_PROFILE : NULL;
	/* record and stat block the signals that end a fuzzing run. */
	sigprocmask(SIG_BLOCK, NULL, &signals);
	g_free(kprofctl(words));
	sigprocmask(SIG_SETMASK, &signals, NULL);
	return 0;
}
