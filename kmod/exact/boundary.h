/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks the few functions that change what a path means, whatever --only and --skip say. */
#ifndef KPROF_BOUNDARY_H
#define KPROF_BOUNDARY_H

int kprof_boundary_attach(void);
void kprof_boundary_detach(void);
void kprof_boundary_exit(void);

#endif
