/* SPDX-License-Identifier: GPL-2.0 */
/* What the QEMU plugin in tally.c and a program in its guest agree on. */
#ifndef TALLY_H
#define TALLY_H

#include <stdint.h>

/* No-ops that compilers do not emit. Running one saves the tally to TALLY_FILE and clears it. */
#define TALLY_MARK_X86		0x6672706b00841f0f	/* nopl 0x6672706b(%rax, %rax) */
#define TALLY_MARK_ARM64	0xd28d6e1f		/* mov xzr, #0x6b70 */

/* In the guest's working directory. */
#define TALLY_FILE	"tally"

struct tally_row {
	uint64_t address;
	uint64_t count;
};

#endif
