// SPDX-License-Identifier: GPL-2.0
/*
 * Reads on from the PC. Code that is yet to set up a frame record, or returns
 * without taking one down, has none now. Code that calls, or takes one down, has.
 */
#include <linux/uaccess.h>
#include <asm/insn.h>

#include "leaf.h"

#define MAX_INSTRUCTIONS	512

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

bool kprof_leaf_is_frameless(unsigned long pc)
{
	unsigned long readable_page = 0;
	unsigned int count;

	for (count = 0; count < MAX_INSTRUCTIONS; count++, pc += AARCH64_INSN_SIZE) {
		__le32 word;
		u32 instruction;

		if ((pc & PAGE_MASK) == readable_page)
			word = *(__le32 *)pc;
		else if (get_kernel_nofault(word, (__le32 *)pc))
			return false;
		readable_page = pc & PAGE_MASK;
		instruction = le32_to_cpu(word);

		if (sets_up_frame(instruction) || aarch64_insn_is_ret(instruction) ||
		    aarch64_insn_is_ret_auth(instruction))
			return true;
		if (takes_down_frame(instruction) || is_call(instruction) ||
		    aarch64_insn_is_br(instruction) || aarch64_insn_is_eret(instruction))
			return false;
		if (aarch64_insn_is_b(instruction))
			pc += (sign_extend64(instruction, 25) - 1) * AARCH64_INSN_SIZE;
	}
	return false;
}
