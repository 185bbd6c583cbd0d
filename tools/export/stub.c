// SPDX-License-Identifier: GPL-2.0
#include <libelf.h>

#include "file/output.h"
#include "stub.h"

enum { TEXT = 1, SYMTAB, STRTAB };

static uint32_t add_string(GString *strings, const char *text)
{
	g_string_append_len(strings, text, (gssize)strlen(text) + 1);
	return strings->len - strlen(text) - 1;
}

static void add_section(Elf *elf, Elf64_Shdr header, Elf_Type type, void *bytes, size_t size)
{
	Elf_Scn *section = elf_newscn(elf);

	*elf64_getshdr(section) = header;
	*elf_newdata(section) = (Elf_Data){
		.d_buf = bytes, .d_type = type, .d_version = EV_CURRENT, .d_size = size,
		.d_align = type == ELF_T_SYM ? 8 : 1,
	};
}

static bool write_elf(int fd, const GArray *symbols)
{
	const struct kprof_stub_symbol *first = (const void *)symbols->data;
	const struct kprof_stub_symbol *last = first + symbols->len - 1;
	g_autofree Elf64_Sym *table = g_new0(Elf64_Sym, symbols->len + 1);
	g_autoptr(GString) strings = g_string_new_len("", 1);
	Elf *elf = elf_begin(fd, ELF_C_WRITE, NULL);
	Elf64_Ehdr *header = elf64_newehdr(elf);
	uint32_t own_name = add_string(strings, ".strtab");
	bool written;

	header->e_ident[EI_DATA] = ELFDATA2LSB;
	header->e_type = ET_EXEC;
	header->e_machine = EM_X86_64;
	header->e_shstrndx = STRTAB;
	/* Global, since gprof drops a local symbol that has a dot in its name. */
	for (unsigned int i = 0; i < symbols->len; i++)
		table[i + 1] = (Elf64_Sym){
			add_string(strings, first[i].name), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), 0,
			TEXT, first[i].address, first[i].size,
		};

	add_section(elf, (Elf64_Shdr){
		.sh_name = add_string(strings, ".text"), .sh_type = SHT_NOBITS,
		.sh_flags = SHF_ALLOC | SHF_EXECINSTR, .sh_addr = first->address,
	}, ELF_T_BYTE, NULL, last->address + last->size - first->address);
	add_section(elf, (Elf64_Shdr){
		.sh_name = add_string(strings, ".symtab"), .sh_type = SHT_SYMTAB, .sh_link = STRTAB,
		.sh_info = 1,
	}, ELF_T_SYM, table, (symbols->len + 1) * sizeof(*table));
	add_section(elf, (Elf64_Shdr){ .sh_name = own_name, .sh_type = SHT_STRTAB }, ELF_T_BYTE,
		    strings->str, strings->len);
	written = elf_update(elf, ELF_C_WRITE) >= 0;
	elf_end(elf);
	return written;
}

bool kprof_stub_write(const char *path, const GArray *symbols, GError **error)
{
	struct kprof_output *output kprof_auto(kprof_output) = kprof_output_open(path, error);

	if (!output)
		return false;
	elf_version(EV_CURRENT);
	if (!write_elf(kprof_output_descriptor(output), symbols))
		return kprof_fail(error, "cannot write %s: %s", path, elf_errmsg(-1));
	return kprof_output_publish(output, false, error);
}
