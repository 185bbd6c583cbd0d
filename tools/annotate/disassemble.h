/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPROF_DISASSEMBLE_H
#define KPROF_DISASSEMBLE_H

#include "debug/binary.h"
#include "debug/running.h"

/* The bytes of one symbol, from either a file or the running kernel. */
struct kprof_code {
	const uint8_t *bytes;
	uint64_t address;
	uint64_t size;
	struct kprof_binary *binary;
	const struct kprof_running *running;
};

struct kprof_instruction {
	uint32_t offset;
	uint32_t length;
	char *text;		/* printable */
};

/* struct kprof_instruction. What cannot be decoded is shown as bytes. */
GArray *kprof_disassemble(const struct kprof_code *code);

#endif
