/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a capture's engines on every chosen CPU that is online and awake. */
#ifndef KPROF_CPUS_H
#define KPROF_CPUS_H

#include "capture.h"

int kprof_cpus_init(void);
void kprof_cpus_exit(void);

int kprof_cpus_start(struct kprof_capture *capture, const struct kprof_request *request);
void kprof_cpus_stop(struct kprof_capture *capture);
void kprof_cpus_free(struct kprof_capture *capture);
void kprof_cpu_report(struct kprof_cpu *cpu, struct kprof_cpu_row *row);

#endif
