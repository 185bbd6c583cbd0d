/* SPDX-License-Identifier: GPL-2.0 */
/* kprofctl's own code for talking to the module, called without the cost of a process. */
#ifndef DIRECT_H
#define DIRECT_H

#include "capture/control.h"

/* Fails the test if the module is not there. */
struct kprof_link *open_link(void);
struct kprof_settings *parse_settings(const char *options);
/* These return the errno of the refusal, or 0. */
int try_start(struct kprof_link *link, const struct kprof_settings *settings);
int try_send(struct kprof_link *link);
int try_command(struct kprof_link *link, enum kprof_cmd command);

#endif
