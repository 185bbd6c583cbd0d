/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Everything that must exist for as long as any return is hooked: the shadow
 * stacks, the scheduler probe, the unwinder fix-up and the module itself.
 * That can be longer than the capture.
 */
#ifndef KPROF_RETURNS_H
#define KPROF_RETURNS_H

int kprof_returns_get(void);
void kprof_returns_put(void);
void kprof_returns_exit(void);

#endif
