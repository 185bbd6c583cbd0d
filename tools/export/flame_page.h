/* SPDX-License-Identifier: GPL-2.0 */
/* The files in flame/, built into the program. */
#ifndef KPROF_FLAME_PAGE_H
#define KPROF_FLAME_PAGE_H

extern const char kprof_flame_markup[], kprof_flame_scripts[];

#endif
