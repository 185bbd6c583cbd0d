/* SPDX-License-Identifier: GPL-2.0 */
/* As much of the kernel as the hot paths need: one CPU, one task, and no interrupts. */
#ifndef NATIVE_KERNEL_H
#define NATIVE_KERNEL_H

#define CONFIG_KPROF_EXACT	1
#define CONFIG_UNWINDER_ORC	1

#ifdef __ASSEMBLER__

#define SYM_CODE_START(name)	.globl name; name:
#define SYM_CODE_START_LOCAL	SYM_CODE_START
#define SYM_CODE_END(name)
#define UNWIND_HINT_UNDEFINED
#define UNWIND_HINT_FUNC
#define ANNOTATE_NOENDBR
#define ANNOTATE_INTRA_FUNCTION_CALL
#define FRAME_BEGIN
#define FRAME_END
#define FRAME_OFFSET		0
#define RET			ret

#else

#include <assert.h>
#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define u8			__u8
#define u16			__u16
#define u32			__u32
#define u64			__u64
#define s16			__s16
#define s32			__s32
#define s64			__s64
#define U16_MAX			UINT16_MAX
#define U32_MAX			UINT32_MAX

#define noinline		__attribute__((__noinline__))
#define asmlinkage
#define __read_mostly
#define ____cacheline_aligned	__attribute__((__aligned__(64)))
#define IS_ENABLED(option)	(option)
#define likely(x)		__builtin_expect(!!(x), 1)
#define unlikely(x)		__builtin_expect(!!(x), 0)
#define barrier()		asm volatile("" ::: "memory")
#define OPTIMIZER_HIDE_VAR(x)	asm("" : "+r" (x))
#define READ_ONCE(x)		(*(const volatile typeof(x) *)&(x))
#define READ_ONCE_NOCHECK	READ_ONCE
#define WRITE_ONCE(x, value)	(*(volatile typeof(x) *)&(x) = (value))
#define smp_load_acquire(p)	__atomic_load_n(p, __ATOMIC_ACQUIRE)
#define smp_store_release(p, v)	__atomic_store_n(p, v, __ATOMIC_RELEASE)
#define __stringify(x)		#x

#define BIT(n)			(1UL << (n))
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define ERR_PTR(error)		((void *)(error))
#define ALIGN_DOWN(x, a)	((x) & ~((a) - 1))
#define IS_ALIGNED(x, a)	(!((x) & ((a) - 1)))
#define DIV_ROUND_UP(a, b)	(((a) + (b) - 1) / (b))
#define min(a, b)		({ __auto_type a_ = (a); __auto_type b_ = (b); a_ < b_ ? a_ : b_; })
#define max(a, b)		({ __auto_type c_ = (a); __auto_type d_ = (b); c_ > d_ ? c_ : d_; })
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define max_t(type, a, b)	max((type)(a), (type)(b))
#define clamp(x, low, high)	min(max(x, low), high)
#define ror64(x, n)		((x) >> (n) | (x) << (64 - (n)))
#define rounddown_pow_of_two(x)	BIT(63 - __builtin_clzl(x))
#define GOLDEN_RATIO_64		0x61c8864680b583ebULL
#define hash_32(x, bits)	((u32)(x) * 0x61c88647U >> (32 - (bits)))

#define vmalloc_node(size, node)	((void)(node), malloc(size))
#define vzalloc_node(size, node)	((void)(node), zeroed_pages(size))
#define kvcalloc(count, size, gfp)	calloc(count, size)
#define vfree				free
#define kvfree				free
#define cpu_to_node(cpu)		0

#define DECLARE_PER_CPU(type, name)		extern type name
#define DEFINE_PER_CPU(type, name)		type name
#define DEFINE_PER_CPU_ALIGNED(type, name)	type name
#define this_cpu_ptr(pointer)			(pointer)
#define raw_cpu_read(variable)			(variable)

#define module_param(name, type, mode)
#define MODULE_PARM_DESC(name, text)
#define within_module_core(...)	false
#define panic(...)		abort()
#define irq_work_queue(work)	((void)(work))
/* The one array that is asked says that all text lasts. */
#define xa_load(array, index)	((void *)KPROF_TEXT_LASTING)
#define xa_to_value(entry)	((unsigned long)(entry))
#define schedule		abort
#define totalram_pages()	0
#define si_mem_available()	INT64_MAX

#define SZ_32M			BIT(25)
#define SZ_128M			BIT(27)
#define PAGE_SHIFT		12
#define PAGE_SIZE		BIT(PAGE_SHIFT)
#define THREAD_SIZE		(4 * PAGE_SIZE)
#define TOP_OF_KERNEL_STACK_PADDING 0
#define TASK_COMM_LEN		16
#define KSYM_SYMBOL_LEN		1
#define PF_VCPU			BIT(0)
#define PF_KTHREAD		BIT(21)
#define NMI_MASK		0xf00000
#define HARDIRQ_OFFSET		0x10000
#define __START_KERNEL_map	0x400000UL
#define MODULES_VADDR		0x80000000UL
#define X86_EFLAGS_FIXED	BIT(1)
#define X86_EFLAGS_IF		BIT(9)
#define CALL_INSN_OPCODE	0xe8
#define BYTES_NOP5		0x90

/* The structures that only cold paths look into. */
#define OPAQUE(name)		struct name { long unused; }
OPAQUE(delayed_work);
OPAQUE(hlist_node);
OPAQUE(hlist_nulls_node);
OPAQUE(hrtimer);
OPAQUE(irq_work);
OPAQUE(list_head);
OPAQUE(llist_node);
OPAQUE(module);
OPAQUE(mutex);
OPAQUE(notifier_block);
OPAQUE(rb_node);
OPAQUE(rb_root);
OPAQUE(work_struct);
OPAQUE(xarray);
OPAQUE(ftrace_ops);
#define cpumask_var_t		void *

struct task_struct {
	int pid;
	unsigned int flags;
	char comm[TASK_COMM_LEN];
	void *stack;
	struct {
		int counter;
	} tracing_graph_pause;
};

struct pt_regs {
	unsigned long ip, sp, bp, flags;
};

struct ftrace_regs {
	unsigned long sp;
};

struct stack_info {
	unsigned long *begin, *end;
};

struct unwind_state {
	unsigned long sp;
};

extern struct task_struct *current;
extern int native_preempt_count;

#define preempt_count()				READ_ONCE(native_preempt_count)
#define hardirq_count()				(preempt_count() & 0xf0000)
#define in_hardirq()				hardirq_count()
#define in_serving_softirq()			(preempt_count() & 0x100)
#define in_nmi()				(preempt_count() & NMI_MASK)
#define irqs_disabled()				true
#define task_stack_page(task)			((task)->stack)
#define user_mode(regs)				(!(regs)->ip)
#define instruction_pointer(regs)		((regs)->ip)
#define ftrace_regs_get_stack_pointer(regs)	((regs)->sp)
#define copy_from_kernel_nofault(to, from, size) (memset(to, 0, size), -EFAULT)

#define rdtsc()			__builtin_ia32_rdtsc()
#define native_save_fl()	__builtin_ia32_readeflags_u64()
/* User mode may not run cli and sti. */
#define native_irq_disable()	barrier()
#define native_irq_enable()	barrier()

void *zeroed_pages(size_t size);
u64 ktime_get_mono_fast_ns(void);

#endif /* C */
#endif
