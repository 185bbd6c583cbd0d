/* SPDX-License-Identifier: GPL-2.0 */
/* Turns the addresses in the trees into symbols while their text is still loaded. Sleeps. */
#ifndef KPROF_NAMES_H
#define KPROF_NAMES_H

struct kprof_capture;
struct module;

int kprof_names_update(struct kprof_capture *capture);
void kprof_names_forget_module(struct kprof_capture *capture, const struct module *module,
			       bool init_only);

#endif
