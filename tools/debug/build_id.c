// SPDX-License-Identifier: GPL-2.0
#include <elf.h>

#include "build_id.h"
#include "util/text.h"

static size_t padded(size_t size)
{
	return (size + 3) & ~(size_t)3;
}

/* sysfs has the bare notes, with no ELF file around them for libelf to open. */
char *kprof_build_id_of_loaded(const char *image)
{
	g_autofree char *path = strcmp(image, "kernel") ?
		g_strdup_printf("/sys/module/%s/notes/.note.gnu.build-id", image) :
		g_strdup("/sys/kernel/notes");
	g_autofree char *notes = NULL;
	size_t size = 0;

	g_file_get_contents(path, &notes, &size, NULL);
	for (size_t next = 0; next + sizeof(Elf64_Nhdr) <= size;) {
		const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + next);
		size_t name = next + sizeof(*note), content = name + padded(note->n_namesz);

		next = content + padded(note->n_descsz);
		if (next <= size && note->n_type == NT_GNU_BUILD_ID &&
		    note->n_namesz == sizeof(ELF_NOTE_GNU) && !strcmp(notes + name, ELF_NOTE_GNU))
			return kprof_text_hex(notes + content, note->n_descsz);
	}
	return g_strdup("");
}
