/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* The release of the module, the tool and their packages. The Makefile reads it from here. */
#ifndef _UAPI_LINUX_KPROF_VERSION_H
#define _UAPI_LINUX_KPROF_VERSION_H

#define KPROF_VERSION "0.1.0"

#endif
