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

/* Before 6.2, arm64 had the arguments only among all the registers. */
#define KPROF_FTRACE_OPS_WITH_ARGUMENTS \
	(IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) ? 0 : FTRACE_OPS_FL_SAVE_REGS)

/* Before 6.3, kvfree_call_rcu() took the head's offset in the block, not the block. */
static inline void *kvfree_call_rcu_pointer(unsigned long head, unsigned long second)
{
	return (void *)(head && second < PAGE_SIZE ? head - second : second);
}

/* 6.14 took the list away from the bulk page allocator. */
#ifdef KPROF_HAVE_PAGE_BULK_LIST
#define KPROF_PAGE_BULK_HAS_LIST	1
#else
#define KPROF_PAGE_BULK_HAS_LIST	0
#endif

#endif /* C */
#endif
