/* SPDX-License-Identifier: GPL-2.0 */
/* In place of ftrace's trampoline, and like it in saving the arguments. */

	.text
SYM_CODE_START(__fentry__)
	subq	$72, %rsp
	.set	offset, 8
	.irp	register, rax, rdi, rsi, rdx, rcx, r8, r9
	movq	%\register, offset(%rsp)
	.set	offset, offset + 8
	.endr

	leaq	80(%rsp), %rcx
	movq	%rcx, (%rsp)
	movq	(%rcx), %rsi
	movq	72(%rsp), %rdi
	movq	%rsp, %rcx
	call	*fentry_callback(%rip)

	.set	offset, 8
	.irp	register, rax, rdi, rsi, rdx, rcx, r8, r9
	movq	offset(%rsp), %\register
	.set	offset, offset + 8
	.endr
	addq	$72, %rsp
	ret
SYM_CODE_END(__fentry__)
