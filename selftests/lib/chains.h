/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CHAINS_H
#define CHAINS_H

#include "support.h"

/*
 * Samples every workload at 50 kHz, amid module reloads and for part of the
 * time under kretprobes and function_graph, with each chain checked against
 * the kernel's unwinder. Leaves kprof.data and returns its report.
 */
struct json_object *check_chains(unsigned int passes);

#endif
