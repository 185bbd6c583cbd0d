/* SPDX-License-Identifier: GPL-2.0 */
/* What the exact engine needs from x86-64. */
#ifndef KPROF_X86_HOOK_H
#define KPROF_X86_HOOK_H

#include <linux/ftrace.h>
#include <asm/msr.h>
#include <asm/nops.h>
#include <asm/tsc.h>
#include <asm/unwind.h>

/* ENDBR may come before the call to __fentry__. */
#define KPROF_ARCH_MAX_FENTRY_OFFSET	4

/* Not ordered: a fence would cost more than the skew that it prevents. */
static __always_inline u64 kprof_arch_cycles(void)
{
	return rdtsc();
}

/* The paravirtual and lockdep wrappers are slower, and can be traceable. */
static __always_inline unsigned long kprof_arch_irq_save(void)
{
	unsigned long flags = native_save_fl();

	native_irq_disable();
	return flags;
}

static __always_inline void kprof_arch_irq_restore(unsigned long flags)
{
	if (likely(flags & X86_EFLAGS_IF))
		native_irq_enable();
}

static __always_inline void kprof_arch_fentry_nop(void)
{
	asm volatile(".byte " __stringify(BYTES_NOP5) ::: "memory");
}

/* Hides a loop's counter from the compiler, in a register that calls preserve. */
static __always_inline void kprof_arch_pin_counter(unsigned int *counter)
{
	asm volatile("" : "+b" (*counter) : : "memory");
}

static __always_inline unsigned long *kprof_arch_return_slot(struct ftrace_regs *regs)
{
	return (unsigned long *)ftrace_regs_get_stack_pointer(regs);
}

static inline bool kprof_arch_may_be_text(unsigned long address)
{
	return address >= __START_KERNEL_map;
}

/* Where the unwinder read state->ip from, if that is a return address. */
static inline unsigned long *kprof_arch_unwind_slot(const struct unwind_state *state)
{
#ifdef CONFIG_UNWINDER_ORC
	return (unsigned long *)state->sp - 1;
#else
	return state->regs ? (unsigned long *)state->regs->sp - 1 : state->bp + 1;
#endif
}

#endif
