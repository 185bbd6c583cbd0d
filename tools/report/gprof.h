/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_GPROF_H
#define KPROF_GPROF_H

/* What --units may be: seconds first, each a thousandth of the one before, and then NULL. */
extern const char *const kprof_gprof_units[];

#endif
