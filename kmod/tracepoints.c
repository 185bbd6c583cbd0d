// SPDX-License-Identifier: GPL-2.0
#include <linux/string.h>

#include "tracepoints.h"

static void match_name(struct tracepoint *tracepoint, void *data)
{
	struct kprof_probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

int kprof_probe_attach(struct kprof_probe *probe)
{
	for_each_kernel_tracepoint(match_name, probe);
	if (!probe->tracepoint)
		return -EOPNOTSUPP;
	return tracepoint_probe_register(probe->tracepoint, probe->function, probe->data);
}

/* Returns once no CPU is in the probe. */
void kprof_probe_detach(struct kprof_probe *probe)
{
	tracepoint_probe_unregister(probe->tracepoint, probe->function, probe->data);
	tracepoint_synchronize_unregister();
}
