/* SPDX-License-Identifier: GPL-2.0 */
/* Starts, stops and describes the module's capture. */
#ifndef KPROF_CONTROL_H
#define KPROF_CONTROL_H

#include "link.h"
#include "model/profile.h"
#include "settings.h"

/* Both fill in the profile's description. */
bool kprof_control_start(struct kprof_link *link, const struct kprof_settings *settings,
			 enum kprof_binding binding, struct kprof_profile *profile, GError **error);
bool kprof_control_describe(struct kprof_link *link, struct kprof_profile *profile, GError **error);

/* STOP, RESET or MARK_SAVED, for the capture behind @profile or, with NULL, whichever there is. */
bool kprof_control_send(struct kprof_link *link, enum kprof_cmd command,
			const struct kprof_profile *profile, GError **error);

#endif
