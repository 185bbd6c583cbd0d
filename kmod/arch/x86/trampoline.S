/* SPDX-License-Identifier: GPL-2.0 */
#include <linux/linkage.h>
#include <linux/stringify.h>
#include <asm/alternative.h>
#include <asm/cpufeatures.h>
#include <asm/frame.h>
#include <asm/nospec-branch.h>
#include <asm/unwind_hints.h>

	.text

/* Never runs. A backtrace names a return address after the byte before it. */
SYM_CODE_START_LOCAL(kprof_hooked_return)
	UNWIND_HINT_UNDEFINED
	ud2
SYM_CODE_END(kprof_hooked_return)

/*
 * Hooked functions return here. Only %rax and %rdx are live among the
 * registers that C may clobber.
 *
 * The address to go on at stays in the slot, never in a register: after a tail
 * call it is this trampoline again, and an interrupt may yet unhook that.
 */
SYM_CODE_START(kprof_return_trampoline)
	UNWIND_HINT_UNDEFINED
	ANNOTATE_NOENDBR
	/* Take back the slot that the return popped: from here this is a plain function. */
	subq	$8, %rsp
	UNWIND_HINT_FUNC
	FRAME_BEGIN
	pushq	%rax
	pushq	%rdx
	leaq	16 + FRAME_OFFSET(%rsp), %rdi
	call	kprof_hook_return
	popq	%rdx
	popq	%rax
	FRAME_END

	/*
	 * IBT forbids jumping to a return address, and a bare return would
	 * unbalance the return predictor, so call first. That call is not
	 * counted by call depth tracking, hence neither may the return be.
	 */
	ANNOTATE_INTRA_FUNCTION_CALL
	call	1f
	int3
1:	addq	$8, %rsp
#ifdef X86_FEATURE_CALL_DEPTH
	ALTERNATIVE __stringify(RET), __stringify(ANNOTATE_UNRET_SAFE; ret; int3), \
		    X86_FEATURE_CALL_DEPTH
#else
	RET
#endif
SYM_CODE_END(kprof_return_trampoline)
