/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_ARM64_LEAF_H
#define KPROF_ARM64_LEAF_H

#include <linux/types.h>

/*
 * Whether the code at @pc has its caller in the link register, and not in a
 * frame record. The answer holds for @alike instructions from there.
 */
bool kprof_leaf_is_frameless(unsigned long pc, unsigned int *alike);
/* True of a return address, and not of a tracer's trampoline in its place. */
bool kprof_follows_call(unsigned long address);

#endif
