// SPDX-License-Identifier: GPL-2.0
#include "capture/drain.h"
#include "recording.h"
#include "util/phrases.h"
#include "util/progress.h"

bool kprof_recording_begin(struct kprof_link *link, const struct kprof_settings *settings,
			   struct kprof_workload *workload, struct kprof_profile *profile,
			   GError **error)
{
	g_autoptr(GPtrArray) phrases = kprof_phrases_new();

	if (!kprof_control_start(link, settings, KPROF_BINDING_STOP, profile, error) ||
	    !kprof_drain_counts(link, profile, error))
		return false;
	kprof_announce_start(profile);
	if (!workload->command && !workload->duration_ns)
		kprof_tell("recording until Ctrl-C");
	kprof_progress_set("recording%s%s", workload->duration_ns ? " for " : "",
			   workload->duration_ns ? TIME((double)workload->duration_ns) : "");
	if (kprof_workload_start(workload, error))
		return true;
	kprof_control_send(link, KPROF_CMD_RESET, profile, NULL);
	return false;
}

bool kprof_recording_end(struct kprof_link *link, const struct kprof_profile *profile, bool saved,
			 GError **error)
{
	if (saved)
		kprof_control_send(link, KPROF_CMD_RESET, profile, NULL);
	else if (kprof_control_send(link, KPROF_CMD_STOP, profile, NULL))
		g_prefix_error(error, "the profile is still in the kernel for 'kprofctl dump': ");
	return saved;
}
