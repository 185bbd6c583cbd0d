/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzzers share, and libFuzzer's side of them. */
#ifndef FUZZ_H
#define FUZZ_H

#include <locale.h>
#include <stdint.h>
#include <stdio.h>

#include "commands/dispatch.h"

/* The runner puts it in the working directory. */
#define KNOWN_PROFILE "v1-exact.data"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

static inline void prepare_process(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	g_unsetenv("DEBUGINFOD_URLS");
}

/* Runs kprofctl in this process, and returns its error message or NULL. */
static inline char *kprofctl(char *const *words)
{
	g_autoptr(GPtrArray) argv = g_ptr_array_new_null_terminated(0, NULL, TRUE);
	g_autoptr(GError) error = NULL;
	int status;

	g_ptr_array_add(argv, "kprofctl");
	for (; *words; words++)
		g_ptr_array_add(argv, *words);
	status = kprof_dispatch((int)argv->len, (char **)argv->pdata, &error);
	g_assert(!error || (*error->message && (status == KPROF_EXIT_FAILURE ||
						status == KPROF_EXIT_USAGE)));
	return error ? g_strdup(error->message) : NULL;
}

#endif
