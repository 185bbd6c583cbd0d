// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "file/reader.h"
#include "file/writer.h"
#include "model/merge.h"
#include "util/text.h"

/* A damaged file is refused, or the sum would hide that it lacks something. */
static bool add_file(struct kprof_merger *merger, const char *path, const char *first,
		     GError **error)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_read(path, true, error);

	if (!profile || *error)
		return false;
	if (kprof_merger_add(merger, profile, error))
		return true;
	g_prefix_error(error, "cannot add %s to %s: ", path, first);
	return false;
}

static bool run_merge(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_merger *merger kprof_auto(kprof_merger) = kprof_merger_new();
	struct kprof_writer *writer kprof_auto(kprof_writer) = NULL;
	g_autofree char *output = NULL;
	const GOptionEntry options[] = { KPROF_OUTPUT_OPTION(&output), G_OPTION_ENTRY_NULL };
	const char *path;

	if (!kprof_parse(invocation, options, error))
		return false;
	if (!invocation->argc)
		return kprof_fail_usage(error, "merge needs the files to sum; see 'kprofctl merge --help'");
	path = output ? output : KPROF_DEFAULT_FILE;
	writer = kprof_writer_open(path, error);
	if (!writer)
		return false;
	for (int i = 0; i < invocation->argc; i++)
		if (!add_file(merger, invocation->argv[i], invocation->argv[0], error))
			return false;
	if (!kprof_writer_checkpoint(writer, merger->sum, !merger->sum->unfinished, error))
		return false;
	kprof_tell("wrote %s, the sum of %u profile%s", path, merger->count,
		   merger->count == 1 ? "" : "s");
	return true;
}

const struct kprof_command kprof_merge_command = {
	.name = "merge",
	.operands = "FILE...",
	.summary = "Sum profiles from many runs or hosts",
	.examples = "  kprofctl merge -o fleet.data web*.data",
	.run = run_merge,
};
