/* SPDX-License-Identifier: GPL-2.0 */
/* How long record and stat go on: until a command exits, a time is up or a signal comes. */
#ifndef KPROF_WORKLOAD_H
#define KPROF_WORKLOAD_H

#include <signal.h>

#include "command.h"

#define KPROF_MAX_DURATION_NS	(365ULL * 24 * 3600 * 1000000000)

struct kprof_workload {
	char *duration_text;
	uint64_t duration_ns;	/* 0 for no limit */
	char **command;		/* NULL for none */
	pid_t child;		/* 0 unless it is running */
	int exit_status;
	int64_t started_us;
	sigset_t signals;
	sigset_t old_mask;
};

struct kprof_workload *kprof_workload_new(GOptionContext *context);
/* After parsing. From here on, signals wait for kprof_workload_wait(). */
bool kprof_workload_prepare(struct kprof_workload *workload,
			    const struct kprof_invocation *invocation, GError **error);
bool kprof_workload_start(struct kprof_workload *workload, GError **error);
/* Waits until @elapsed_ns after the start. Returns false if the run ended first. */
bool kprof_workload_wait(struct kprof_workload *workload, uint64_t elapsed_ns);
uint64_t kprof_workload_elapsed_ns(const struct kprof_workload *workload);
/* Waits for the command, if it is still running, and returns its exit status. */
int kprof_workload_finish(struct kprof_workload *workload);
void kprof_workload_free(struct kprof_workload *workload);
KPROF_DEFINE_AUTO(kprof_workload);

#endif
