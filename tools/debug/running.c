// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "kallsyms.h"
#include "running.h"

/* The size comes from a file, and no function comes near this. */
#define MAX_CODE_BYTES (16 << 20)

struct kprof_running {
	int fd;
	Elf *core;
	struct kprof_kallsyms *kallsyms;
};

struct kprof_running *kprof_running_open(void)
{
	struct kprof_running *running = g_new0(struct kprof_running, 1);

	elf_version(EV_CURRENT);
	running->fd = open("/proc/kcore", O_RDONLY | O_CLOEXEC);
	running->core = elf_begin(running->fd, ELF_C_READ, NULL);
	if (running->core)
		running->kallsyms = kprof_kallsyms_read();
	else
		g_clear_pointer(&running, kprof_running_free);
	return running;
}

void kprof_running_free(struct kprof_running *running)
{
	elf_end(running->core);
	if (running->fd >= 0)
		close(running->fd);
	g_clear_pointer(&running->kallsyms, kprof_kallsyms_free);
	g_free(running);
}

unsigned int kprof_running_machine(const struct kprof_running *running)
{
	GElf_Ehdr header;

	return gelf_getehdr(running->core, &header) ? header.e_machine : EM_NONE;
}

static bool locate(const struct kprof_running *running, const struct kprof_symbol *wanted,
		   uint64_t *address)
{
	const GArray *symbols = running->kallsyms->symbols;
	unsigned int matches = 0;

	for (unsigned int i = 0; i < symbols->len; i++) {
		const struct kprof_symbol *symbol =
			&g_array_index(symbols, struct kprof_symbol, i);

		if (!((symbol->address ^ wanted->address) & KPROF_PAGE_OFFSET) &&
		    !strcmp(symbol->name, wanted->name) && !strcmp(symbol->image, wanted->image)) {
			*address = symbol->address;
			matches++;
		}
	}
	return matches == 1;
}

uint8_t *kprof_running_code(const struct kprof_running *running, const struct kprof_symbol *symbol,
			    uint64_t *address)
{
	g_autofree uint8_t *bytes = NULL;
	GElf_Phdr segment;

	if (symbol->size > MAX_CODE_BYTES || !locate(running, symbol, address))
		return NULL;
	bytes = g_malloc(symbol->size);
	for (int i = 0; gelf_getphdr(running->core, i, &segment); i++) {
		uint64_t offset = *address - segment.p_vaddr;

		if (segment.p_type == PT_LOAD && offset < segment.p_filesz &&
		    pread(running->fd, bytes, symbol->size, (off_t)(segment.p_offset + offset)) ==
		    (ssize_t)symbol->size)
			return g_steal_pointer(&bytes);
	}
	return NULL;
}

const char *kprof_running_name(const struct kprof_running *running, uint64_t address)
{
	const GArray *symbols = running->kallsyms->symbols;

	for (unsigned int i = 0; i < symbols->len; i++)
		if (g_array_index(symbols, struct kprof_symbol, i).address == address)
			return g_array_index(symbols, struct kprof_symbol, i).name;
	return NULL;
}
