// SPDX-License-Identifier: GPL-2.0
#include "capture/drain.h"
#include "file/writer.h"
#include "recording.h"
#include "series.h"

struct recording {
	struct kprof_link *link;
	struct kprof_profile *profile;
	struct kprof_writer *writer;
};

static bool save_progress(const struct recording *recording, bool last, GError **error)
{
	return kprof_drain(recording->link, recording->profile, KPROF_SAMPLES_TAKE, error) &&
	       kprof_writer_checkpoint(recording->writer, recording->profile, last, error);
}

static bool record(const struct recording *recording, struct kprof_workload *workload,
		   uint64_t interval_ns, GError **error)
{
	struct kprof_profile *profile = recording->profile;

	/* Another kprofctl may stop the capture, which ends the recording too. */
	while (profile->capture.state == KPROF_STATE_RUNNING &&
	       kprof_workload_wait(workload, kprof_workload_elapsed_ns(workload) + interval_ns))
		if (!save_progress(recording, false, error))
			return false;
	return kprof_control_send(recording->link, KPROF_CMD_STOP, profile, error) &&
	       save_progress(recording, true, error);
}

static bool record_one_file(const struct kprof_settings *settings, struct kprof_workload *workload,
			    const char *path, GError **error)
{
	struct kprof_profile *profile kprof_auto(kprof_profile) = kprof_profile_new();
	struct kprof_link *link kprof_auto(kprof_link) = kprof_link_open(error);
	struct kprof_writer *writer kprof_auto(kprof_writer) =
		link ? kprof_writer_open(path, error) : NULL;
	bool saved;

	if (!writer || !kprof_recording_begin(link, settings, workload, profile, error))
		return false;
	saved = record(&(struct recording){ link, profile, writer }, workload,
		       kprof_settings_drain_interval_ns(settings), error);
	if (!kprof_recording_end(link, profile, saved, error))
		return false;
	kprof_announce_saved(profile, path);
	return true;
}

static bool run_record(struct kprof_invocation *invocation, GError **error)
{
	struct kprof_settings *settings kprof_auto(kprof_settings) =
		kprof_settings_new(invocation->options);
	struct kprof_workload *workload kprof_auto(kprof_workload) =
		kprof_workload_new(invocation->options);
	struct kprof_series *series kprof_auto(kprof_series) = kprof_series_new(invocation->options);
	g_autofree char *output = NULL;
	const GOptionEntry options[] = { KPROF_OUTPUT_OPTION(&output), G_OPTION_ENTRY_NULL };

	if (!kprof_parse(invocation, options, error) || !kprof_settings_resolve(settings, error) ||
	    !kprof_series_resolve(series, settings, error) ||
	    !kprof_workload_prepare(workload, invocation, error))
		return false;
	if (series->every_ns ?
	    !kprof_series_record(series, settings, workload, output, error) :
	    !record_one_file(settings, workload, output ? output : KPROF_DEFAULT_FILE, error))
		return false;
	invocation->exit_status = kprof_workload_finish(workload);
	return true;
}

const struct kprof_command kprof_record_command = {
	.name = "record",
	.operands = "[-- COMMAND...]",
	.summary = "Capture to a file for a time, during a command, or until Ctrl-C",
	.examples = "  kprofctl record --hz 10M -- cp -r /usr/include /tmp\n"
		    "  kprofctl record -d 30 -o busy.data\n"
		    "  kprofctl record -p 1234 -e cycles,instructions\n"
		    "  kprofctl record --every 10s --to pprof -o /var/lib/kprof",
	.run = run_record,
};
