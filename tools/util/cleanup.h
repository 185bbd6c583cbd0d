/* SPDX-License-Identifier: GPL-2.0 */
/* g_autoptr() for structs that have no typedef: struct NAME *variable kprof_auto(NAME) = ...; */
#ifndef KPROF_CLEANUP_H
#define KPROF_CLEANUP_H

#define KPROF_DEFINE_AUTO(name)					\
	static inline void name##_cleanup(struct name **pointer)	\
	{							\
		if (*pointer)					\
			name##_free(*pointer);			\
	}							\
	struct name

#define kprof_auto(name) __attribute__((cleanup(name##_cleanup)))

#endif
