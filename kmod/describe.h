/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel says of an address in its text, at this moment. */
#ifndef KPROF_DESCRIBE_H
#define KPROF_DESCRIBE_H

#include <linux/kallsyms.h>

struct kprof_description {
	const char *name;
	const char *image;
	unsigned long start;
	unsigned long size;
	bool in_module;
	bool is_bpf;
};

/* Any context. The strings are in @scratch, which has KSYM_SYMBOL_LEN bytes. */
bool kprof_describe(unsigned long address, char *scratch, struct kprof_description *out);
/* Sleeps. Narrows what was found in a module to the function, or to the gap after it. */
void kprof_description_mind_gap(unsigned long address, struct kprof_description *found);

#endif
