/* SPDX-License-Identifier: GPL-2.0 */
/* Turns --only, --skip and --latency into ftrace filters. */
#ifndef KPROF_FILTER_H
#define KPROF_FILTER_H

#include "exact.h"

/* ftrace_set_filter() or ftrace_set_notrace() */
typedef int kprof_filter_fn(struct ftrace_ops *ops, unsigned char *glob, int length, int reset);

__printf(3, 4)
int kprof_filter_apply(struct ftrace_ops *ops, kprof_filter_fn *set, const char *format, ...);
int kprof_filter_select(struct ftrace_ops *ops, const struct kprof_request *request);
int kprof_filter_add_latency(struct ftrace_ops *ops, const struct kprof_request *request);

#endif
