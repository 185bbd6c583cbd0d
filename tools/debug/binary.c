// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "binary.h"
#include "util/text.h"

static const Dwfl_Callbacks callbacks = {
	.find_debuginfo = dwfl_standard_find_debuginfo,
	.section_address = dwfl_offline_section_address,
};

/* libdw unpacks gzip and xz by itself, but Debian 12's has no zstd. */
static int open_zstd(const char *path)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
	g_autofree void *block = g_malloc(ZSTD_DStreamOutSize());
	ZSTD_inBuffer in = {};
	ZSTD_DCtx *decompressor;
	bool more = true;
	int fd;

	if (!file)
		return -1;
	in.src = g_mapped_file_get_contents(file);
	in.size = g_mapped_file_get_length(file);
	decompressor = ZSTD_createDCtx();
	fd = memfd_create("module", MFD_CLOEXEC);
	/* A damaged stream leaves a short file, which libdw then refuses. */
	while (more) {
		ZSTD_outBuffer out = { block, ZSTD_DStreamOutSize(), 0 };

		more = !ZSTD_isError(ZSTD_decompressStream(decompressor, &out, &in)) &&
		       write(fd, block, out.pos) == (ssize_t)out.pos && (out.pos || in.pos < in.size);
	}
	ZSTD_freeDCtx(decompressor);
	return fd;
}

/* Takes @fd. */
static struct kprof_binary *open_descriptor(const char *path, int fd, GError **error)
{
	struct kprof_binary *binary kprof_auto(kprof_binary) = g_new0(struct kprof_binary, 1);
	const unsigned char *bits = NULL;
	GElf_Addr unused;
	int length;

	binary->path = g_strdup(path);
	binary->session = dwfl_begin(&callbacks);
	binary->module = dwfl_report_offline(binary->session, path, path, fd);
	if (!binary->module) {
		close(fd);
		(void)kprof_fail(error, "%s is not an ELF file", path);
		return NULL;
	}
	dwfl_report_end(binary->session, NULL, NULL);

	length = dwfl_module_build_id(binary->module, &bits, &unused);
	binary->build_id = kprof_text_hex(bits, MAX(length, 0));
	return g_steal_pointer(&binary);
}

struct kprof_binary *kprof_binary_open(const char *path, GError **error)
{
	int fd = g_str_has_suffix(path, ".zst") ? open_zstd(path) : open(path, O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		return open_descriptor(path, fd, error);
	(void)kprof_fail(error, "cannot read %s: %s", path, g_strerror(errno));
	return NULL;
}

struct kprof_binary *kprof_binary_fetch(const char *build_id)
{
	size_t length = strlen(build_id) / 2;
	g_autofree unsigned char *bits = g_malloc(length);
	Dwfl *session = dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl_report_module(session, build_id, 0, 1);
	g_autofree char *path = NULL, *name = NULL;
	int fd;

	for (size_t i = 0; i < length; i++)
		bits[i] = g_ascii_xdigit_value(build_id[2 * i]) * 16 +
			  g_ascii_xdigit_value(build_id[2 * i + 1]);
	dwfl_module_report_build_id(module, bits, length, 0);
	dwfl_report_end(session, NULL, NULL);
	fd = dwfl_standard_find_debuginfo(module, NULL, build_id, 0, NULL, NULL, 0, &path);
	dwfl_end(session);
	name = path ? g_strdup(path) : g_strconcat("debuginfod:", build_id, NULL);
	return fd < 0 ? NULL : open_descriptor(name, fd, NULL);
}

void kprof_binary_free(struct kprof_binary *binary)
{
	g_clear_pointer(&binary->symbols, g_hash_table_unref);
	dwfl_end(binary->session);
	g_free(binary->build_id);
	g_free(binary->path);
	g_free(binary);
}

bool kprof_binary_has_lines(struct kprof_binary *binary)
{
	Dwarf_Addr bias;

	return dwfl_module_getdwarf(binary->module, &bias);
}

bool kprof_binary_has_code(struct kprof_binary *binary)
{
	Dwarf_Addr bias;
	Elf *elf = dwfl_module_getelf(binary->module, &bias);
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
		    header.sh_type == SHT_PROGBITS)
			return true;
	return false;
}

static void index_symbols(struct kprof_binary *binary)
{
	int count = dwfl_module_getsymtab(binary->module);

	binary->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						(GDestroyNotify)g_array_unref);
	for (int i = 1; i < count; i++) {
		GElf_Addr address;
		GElf_Sym entry;
		const char *name = dwfl_module_getsym_info(binary->module, i, &entry, &address, NULL,
							   NULL, NULL);
		GArray *indexes;

		if (!name || GELF_ST_TYPE(entry.st_info) == STT_OBJECT || entry.st_shndx == SHN_UNDEF)
			continue;
		indexes = g_hash_table_lookup(binary->symbols, name);
		if (!indexes) {
			indexes = g_array_new(FALSE, FALSE, sizeof(i));
			g_hash_table_insert(binary->symbols, (char *)name, indexes);
		}
		g_array_append_val(indexes, i);
	}
}

bool kprof_binary_locate(struct kprof_binary *binary, const struct kprof_symbol *symbol,
			 uint64_t *address, uint64_t *size)
{
	unsigned int best_score = 0, ties = 0;
	const GArray *indexes;

	if (!binary->symbols)
		index_symbols(binary);
	indexes = g_hash_table_lookup(binary->symbols, symbol->name);

	/* Namesakes differ in where they lie in their page. The profile's size includes padding. */
	for (unsigned int i = 0; indexes && i < indexes->len; i++) {
		unsigned int score;
		GElf_Addr found;
		GElf_Sym entry;

		dwfl_module_getsym_info(binary->module, g_array_index(indexes, int, i), &entry,
					&found, NULL, NULL, NULL);
		score = 1 + (entry.st_size <= symbol->size) +
			2 * !((entry.st_value ^ symbol->address) & KPROF_PAGE_OFFSET);
		ties += score == best_score;
		if (score > best_score) {
			best_score = score;
			ties = 0;
			*address = found;
			*size = entry.st_size ? entry.st_size : symbol->size;
		}
	}
	return best_score && !ties;
}

const uint8_t *kprof_binary_code(struct kprof_binary *binary, uint64_t address, uint64_t size)
{
	Dwarf_Addr offset = address, bias;
	Elf_Data *data = elf_getdata(dwfl_module_address_section(binary->module, &offset, &bias), NULL);

	if (!data || !data->d_buf || offset > data->d_size || size > data->d_size - offset)
		return NULL;
	return (const uint8_t *)data->d_buf + offset;
}
