/* SPDX-License-Identifier: GPL-2.0 */
/*
 * True backtraces from an NMI, which may have caught the hook at any point.
 * The slots are restored while the backtrace is printed and then put back as
 * they were. Nothing else that the interrupted code can see is written.
 */
#ifndef KPROF_NMI_H
#define KPROF_NMI_H

#include "hook.h"

/* Until the function that is being entered returns through @slot. */
void kprof_nmi_unhook(struct kprof_hook *hook, unsigned long *slot, unsigned long site);
/* If @slot is that one, also puts its return address back. */
void kprof_nmi_rehook(struct kprof_hook *hook, unsigned long *slot);
/* Gives 0 unless @slot is that one. */
unsigned long kprof_nmi_site(const unsigned long *slot);

#endif
