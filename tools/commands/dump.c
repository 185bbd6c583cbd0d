// SPDX-License-Identifier: GPL-2.0
#include "capture/control.h"
#include "capture/drain.h"
#include "command.h"
#include "file/writer.h"

static bool run_dump(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();
	struct kprof_writer *writer kprof_auto(kprof_writer) = NULL;
	struct kprof_link *link kprof_auto(kprof_link) = NULL;
	g_autofree char *output = NULL;
	const GOptionEntry options[] = { KPROF_OUTPUT_OPTION(&output), G_OPTION_ENTRY_NULL };
	const char *path;

	if (!kprof_parse(invocation, options, error))
		return false;
	path = output ? output : KPROF_DEFAULT_FILE;
	link = kprof_link_open(error);
	if (!link || !kprof_drain(link, profile, KPROF_SAMPLES_COPY, error))
		return false;
	writer = kprof_writer_open(path, error);
	if (!writer || !kprof_writer_checkpoint(writer, profile, true, error))
		return false;

	/* This fails only if the capture is gone, and the file is whole either way. */
	kprof_control_send(link, KPROF_CMD_MARK_SAVED, profile, NULL);
	kprof_announce_saved(profile, path);
	return true;
}

const struct kprof_command kprof_dump_command = {
	.name = "dump",
	.summary = "Save the profile, running or stopped, and print the hottest functions",
	.examples = "  kprofctl dump\n"
		    "  kprofctl dump -o before.data",
	.run = run_dump,
};
