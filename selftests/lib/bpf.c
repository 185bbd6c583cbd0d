// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bpf.h"
#include "support.h"

int call_bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	int result = (int)syscall(SYS_bpf, command, attr, sizeof(*attr));

	if (result < 0)
		fail("BPF command %d: %s", command, g_strerror(errno));
	return result;
}

int load_bpf(union bpf_attr *attr, const struct bpf_insn *code, unsigned int length)
{
	attr->insns = (uintptr_t)code;
	attr->insn_cnt = length;
	attr->license = (uintptr_t)"GPL";
	return call_bpf(BPF_PROG_LOAD, attr);
}

void run_fleeting_bpf(const char *name, unsigned int times)
{
	union bpf_attr program = {}, trial = {};
	static struct bpf_insn code[1000];
	static char packet[64];

	for (size_t i = 0; i < G_N_ELEMENTS(code); i++)
		code[i].code = i + 1 < G_N_ELEMENTS(code) ? BPF_ALU64 | BPF_MOV : BPF_JMP | BPF_EXIT;
	program.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	g_strlcpy(program.prog_name, name, sizeof(program.prog_name));

	trial.test.prog_fd = load_bpf(&program, code, G_N_ELEMENTS(code));
	trial.test.repeat = times;
	trial.test.data_size_in = sizeof(packet);
	trial.test.data_in = (uintptr_t)packet;
	call_bpf(BPF_PROG_TEST_RUN, &trial);
	close((int)trial.test.prog_fd);
}
