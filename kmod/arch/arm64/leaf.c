// SPDX-License-Identifier: GPL-2.0
/*
 * Reads on from the PC. Code that is yet to set up a frame record, or returns
 * without taking one down, has none now. Code that calls, or takes one down, has.
 */
#include <linux/uaccess.h>
#include <asm/insn.h>

#include "leaf.h"

#define MAX_INSTRUCTIONS	128

/* add x29, sp, #N, which is also how mov x29, sp is encoded. */
static bool sets_up_frame(u32 instruction)
{
	return (instruction & 0xffc003ff) == 0x910003fd;
}

/* ldp x29, x30, [sp...] in any addressing mode. */
static bool takes_down_frame(u32 instruction)
{
	return (instruction & 0xfe407fff) == 0xa8407bfd;
}

static bool is_call(u32 instruction)
{
	return aarch64_insn_is_bl(instruction) || aarch64_insn_is_blr(instruction);
}

bool kprof_follows_call(unsigned long address)
{
	__le32 word;

	return !get_kernel_nofault(word, (__le32 *)address - 1) && is_call(le32_to_cpu(word));
}

static bool is_branch_or_system(u32 instruction)
{
	return (instruction & 0x1c000000) == 0x14000000;
}

/* In instructions. 0 for anything but a conditional branch. */
static long conditional_distance(u32 instruction)
{
	if (aarch64_insn_is_tbz(instruction) || aarch64_insn_is_tbnz(instruction))
		return sign_extend64(instruction >> 5, 13);
	if (aarch64_insn_is_bcond(instruction) || aarch64_insn_is_cbz(instruction) ||
	    aarch64_insn_is_cbnz(instruction))
		return sign_extend64(instruction >> 5, 18);
	return 0;
}

bool kprof_leaf_is_frameless(unsigned long pc, unsigned int *alike)
{
	const __le32 *next = (const __le32 *)pc, *page_end = NULL, *way_out = NULL;
	unsigned int count;

	*alike = 1;
	for (count = 0; count < MAX_INSTRUCTIONS; count++, next++) {
		long distance;
		u32 instruction;
		__le32 word;

		if (next == (const __le32 *)pc + *alike)
			++*alike;
		if (unlikely(next >= page_end)) {
			if (get_kernel_nofault(word, next))
				return false;
			page_end = PTR_ALIGN(next + 1, PAGE_SIZE);
		}
		instruction = le32_to_cpu(*next);
		if (sets_up_frame(instruction) || takes_down_frame(instruction))
			return sets_up_frame(instruction);
		if (likely(!is_branch_or_system(instruction)))
			continue;

		if (aarch64_insn_is_ret(instruction) || aarch64_insn_is_ret_auth(instruction))
			return true;
		if (is_call(instruction) || aarch64_insn_is_br(instruction) ||
		    aarch64_insn_is_eret(instruction))
			return false;
		if (aarch64_insn_is_b(instruction)) {
			const __le32 *target = next + sign_extend64(instruction, 25);

			/* Going back may be a loop, so rather take the last turning not taken. */
			if (target <= next && way_out)
				target = way_out;
			way_out = NULL;
			if (target < page_end - PAGE_SIZE / sizeof(*next))
				page_end = NULL;
			next = target - 1;
			continue;
		}
		distance = conditional_distance(instruction);
		if (distance)
			way_out = next + distance;
	}
	return false;
}
