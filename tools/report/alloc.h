/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_ALLOC_H
#define KPROF_ALLOC_H

/* For kprof_report.site_order. Ends with NULL. */
extern const char *const kprof_site_orders[];

#endif
