/* SPDX-License-Identifier: GPL-2.0 */
#ifndef NATIVE_H
#define NATIVE_H

#include "capture.h"

#define CALLEES		256
#define RETURN		CALLEES

/* Calls the callees that @script lists, up to its RETURN, and gives what follows that. */
const u16 *run_hooked(const u16 *script);
const u16 *run_plain(const u16 *script);

/* What __fentry__ calls. */
extern void (*fentry_callback)(unsigned long function, unsigned long site, struct ftrace_ops *ops,
			       struct ftrace_regs *regs);

struct kprof_cpu *new_cpu(u32 paths);
double cpu_time_ns(void);

/* Each gives the nanoseconds of one, and the tree's real size. */
double time_call(u32 *paths, bool timeline);
double time_sample(u32 *paths);

#endif
