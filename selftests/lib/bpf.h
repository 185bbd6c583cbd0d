/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_BPF_H
#define LIB_BPF_H

#include <linux/bpf.h>

/* Fails the test if the call does. @attr must begin as {}: nothing else clears a whole union. */
int call_bpf(enum bpf_cmd command, union bpf_attr *attr);
/* Fills in the code and the licence. Returns the program's descriptor. */
int load_bpf(union bpf_attr *attr, const struct bpf_insn *code, unsigned int length);
/* Loads a program of a thousand instructions, runs it @times times and unloads it. */
void run_fleeting_bpf(const char *name, unsigned int times);

#endif
