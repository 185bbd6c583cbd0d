/* SPDX-License-Identifier: GPL-2.0 */
/* Differences between kernels. Kbuild includes this in every file; compat.mk defines KPROF_HAVE_*. */
#ifndef KPROF_COMPAT_H
#define KPROF_COMPAT_H

#if defined(__ASSEMBLY__) || defined(__ASSEMBLER__)

/* 6.4 split UNWIND_HINT_EMPTY in two. */
#ifndef KPROF_HAVE_UNWIND_HINT_UNDEFINED
#define UNWIND_HINT_UNDEFINED	UNWIND_HINT_EMPTY
#endif

#else

#include <linux/ftrace.h>
#include <linux/hrtimer.h>

/* 6.13 added hrtimer_setup() and 6.15 removed hrtimer_init(). */
#ifndef KPROF_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* 6.2 added accessors for struct ftrace_regs, which later became opaque. */
#ifndef KPROF_HAVE_FTRACE_REGS_ACCESSORS
#define ftrace_regs_get_stack_pointer(fregs)	kernel_stack_pointer(&(fregs)->regs)
#define ftrace_regs_get_argument(fregs, n)	regs_get_kernel_argument(&(fregs)->regs, n)
#endif

#endif /* C */
#endif
