/* SPDX-License-Identifier: GPL-2.0 */
/* -C, -p and --cgroup. */
#ifndef KPROF_SCOPE_H
#define KPROF_SCOPE_H

#include <linux/kprof.h>
#include <stdint.h>

#include "util/error.h"

/* Each value has meaning only if its text was given. */
struct kprof_scope {
	char *cpus_text;
	char *pid_text;
	char *cgroup_text;
	uint32_t cpus[KPROF_MAX_CPUS / 32];
	uint64_t pid;
	int cgroup_fd;
};

void kprof_scope_add_options(struct kprof_scope *scope, GOptionContext *context);
bool kprof_scope_resolve(struct kprof_scope *scope, GError **error);
void kprof_scope_clear(struct kprof_scope *scope);

#endif
