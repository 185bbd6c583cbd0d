/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_CALIBRATE_H
#define KPROF_CALIBRATE_H

#include "exact.h"

/* Sleeps. The hook must be attached, and not running on this CPU. */
int kprof_calibrate(struct kprof_cpu *cpu);

void kprof_calibration_callee(void);
void kprof_calibration_boundary(void);

#endif
