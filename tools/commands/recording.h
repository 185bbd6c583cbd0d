/* SPDX-License-Identifier: GPL-2.0 */
/* How record begins and ends its capture, whether it writes one file or many. */
#ifndef KPROF_RECORDING_H
#define KPROF_RECORDING_H

#include "capture/control.h"
#include "workload.h"

/* Starts a capture that stops if @link closes, and then the workload. */
bool kprof_recording_begin(struct kprof_link *link, const struct kprof_settings *settings,
			   struct kprof_workload *workload, struct kprof_profile *profile,
			   GError **error);
/* Discards the capture if it was @saved. If not, keeps it and adds that to @error. */
bool kprof_recording_end(struct kprof_link *link, const struct kprof_profile *profile, bool saved,
			 GError **error);

#endif
