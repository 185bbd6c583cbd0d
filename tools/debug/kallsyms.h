/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's functions, from /proc/kallsyms. */
#ifndef KPROF_KALLSYMS_H
#define KPROF_KALLSYMS_H

#include "model/profile.h"

struct kprof_kallsyms {
	char *text;
	GArray *symbols;	/* struct kprof_symbol, without sizes; empty if addresses are hidden */
};

struct kprof_kallsyms *kprof_kallsyms_read(void);
void kprof_kallsyms_free(struct kprof_kallsyms *kallsyms);
KPROF_DEFINE_AUTO(kprof_kallsyms);

#endif
