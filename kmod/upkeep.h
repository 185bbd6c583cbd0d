/* SPDX-License-Identifier: GPL-2.0 */
/* The work that hot paths cannot do for a running capture: allocating and naming. */
#ifndef KPROF_UPKEEP_H
#define KPROF_UPKEEP_H

struct kprof_capture;

void kprof_upkeep_start(struct kprof_capture *capture);
void kprof_upkeep_stop(struct kprof_capture *capture);

#endif
