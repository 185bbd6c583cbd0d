/* SPDX-License-Identifier: GPL-2.0 */
/* --only, --skip and --latency, as attributes of a START request. */
#ifndef KPROF_SELECTION_H
#define KPROF_SELECTION_H

#include "link.h"
#include "settings.h"

bool kprof_selection_put(struct kprof_link *link, struct nl_msg *request,
			 const struct kprof_settings *settings, GError **error);

#endif
