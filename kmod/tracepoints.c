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

/* Returns once no CPU is in any of the probes. */
void kprof_probes_detach(struct kprof_probe *probes, unsigned int count)
{
	while (count--)
		tracepoint_probe_unregister(probes[count].tracepoint, probes[count].function,
					    probes[count].data);
	tracepoint_synchronize_unregister();
}

void kprof_probe_detach(struct kprof_probe *probe)
{
	kprof_probes_detach(probe, 1);
}

int kprof_probes_attach(struct kprof_probe *probes, unsigned int count)
{
	unsigned int i;

	for (i = 0; i < count; i++) {
		int err = kprof_probe_attach(&probes[i]);

		if (err) {
			kprof_probes_detach(probes, i);
			return err;
		}
	}
	return 0;
}
