/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_BUILD_ID_H
#define KPROF_BUILD_ID_H

/* In hex, for "kernel" or a loaded module; empty if it has none. The caller frees it. */
char *kprof_build_id_of_loaded(const char *image);

#endif
