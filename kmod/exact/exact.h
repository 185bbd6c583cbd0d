/* SPDX-License-Identifier: GPL-2.0 */
/* What the rest of the module sees of the exact engine. Kbuild defines CONFIG_KPROF_EXACT if it is built. */
#ifndef KPROF_EXACT_H
#define KPROF_EXACT_H

#include "../capture.h"

extern const struct kprof_engine kprof_exact_engine;

void kprof_exact_exit(void);
struct kprof_node *kprof_exact_interrupted_path(unsigned long pc, bool in_own_interrupt);

/* In arch/: where hooked functions return to. */
void kprof_return_trampoline(void);

static inline bool kprof_is_return_trampoline(unsigned long address)
{
	return IS_ENABLED(CONFIG_KPROF_EXACT) && address == (unsigned long)kprof_return_trampoline;
}

#endif
