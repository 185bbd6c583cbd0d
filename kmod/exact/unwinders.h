/* SPDX-License-Identifier: GPL-2.0 */
/* Lets the kernel's unwinder, and so perf, BPF and /proc/PID/stack, see through the trampoline. */
#ifndef KPROF_UNWINDERS_H
#define KPROF_UNWINDERS_H

int kprof_unwinders_attach(void);
void kprof_unwinders_detach(void);

#endif
