/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_TRACEPOINTS_H
#define KPROF_TRACEPOINTS_H

#include <linux/tracepoint.h>

/* A probe on one of the kernel's tracepoints, few of which are exported by name. */
struct kprof_probe {
	const char *name;
	void *function;
	void *data;
	struct tracepoint *tracepoint;
};

int kprof_probe_attach(struct kprof_probe *probe);
void kprof_probe_detach(struct kprof_probe *probe);
/* All or none. */
int kprof_probes_attach(struct kprof_probe *probes, unsigned int count);
void kprof_probes_detach(struct kprof_probe *probes, unsigned int count);

#endif
