/* SPDX-License-Identifier: GPL-2.0 */
/* Unlike kinds of kernel work, for tests and benchmarks. */
#ifndef WORKLOADS_H
#define WORKLOADS_H

struct workload {
	const char *name;
	void (*run)(unsigned int rounds);
	unsigned int rounds;	/* that take about 100 million instructions */
};

/* Ends with a NULL name. */
extern const struct workload workloads[];

void pipe_workload(unsigned int rounds);
void lookup_workload(unsigned int rounds);
void fault_workload(unsigned int rounds);
void exec_workload(unsigned int rounds);
void tcp_workload(unsigned int rounds);
void switch_workload(unsigned int rounds);

/* What vfs_write() costs in pipe_workload(), from outside: a write less one that it turns away. */
double time_vfs_write_ns(void);

#endif
