/* SPDX-License-Identifier: GPL-2.0 */
/* The code of the kernel that is running here, which only root may read. */
#ifndef KPROF_RUNNING_H
#define KPROF_RUNNING_H

#include "model/profile.h"

struct kprof_running;

/* NULL if /proc/kcore or /proc/kallsyms cannot be read. */
struct kprof_running *kprof_running_open(void);
void kprof_running_free(struct kprof_running *running);

/* Its ELF machine. */
unsigned int kprof_running_machine(const struct kprof_running *running);
/* The symbol's bytes, which the caller frees, or NULL. The image must be the profile's build. */
uint8_t *kprof_running_code(const struct kprof_running *running, const struct kprof_symbol *symbol,
			    uint64_t *address);
/* The symbol that starts at @address, or NULL. */
const char *kprof_running_name(const struct kprof_running *running, uint64_t address);

#endif
