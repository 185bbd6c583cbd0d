// SPDX-License-Identifier: GPL-2.0
#include <capstone.h>
#include <gelf.h>
#include <inttypes.h>

#include "disassemble.h"
#include "util/text.h"

struct decoder {
	const struct kprof_code *code;
	unsigned int machine;
	csh capstone;
	/* A module's branches to other sections are blank until they are relocated. */
	Elf_Data *relocations;
	uint64_t section_address;
};

static void inspect_binary(struct decoder *decoder)
{
	Dwfl_Module *module = decoder->code->binary->module;
	Dwarf_Addr offset = decoder->code->address, bias;
	Elf_Scn *text = dwfl_module_address_section(module, &offset, &bias);
	Elf *elf = dwfl_module_getelf(module, &bias);
	GElf_Shdr header;
	GElf_Ehdr file;

	decoder->machine = gelf_getehdr(elf, &file)->e_machine;
	decoder->section_address = decoder->code->address - offset;
	for (Elf_Scn *section = NULL; file.e_type == ET_REL && (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
		    header.sh_info == elf_ndxscn(text))
			decoder->relocations = elf_getdata(section, NULL);
}

/* Returns the name of a target in another image; for one in this, corrects *@target. */
static const char *relocate(const struct decoder *decoder, const cs_insn *branch, uint64_t *target)
{
	GElf_Rela entry;

	for (int i = 0; gelf_getrela(decoder->relocations, i, &entry); i++) {
		uint64_t within = decoder->section_address + entry.r_offset - branch->address;
		const char *name;
		GElf_Sym symbol;

		if (within >= branch->size)
			continue;
		name = dwfl_module_getsym_info(decoder->code->binary->module,
					       GELF_R_SYM(entry.r_info), &symbol, target, NULL, NULL,
					       NULL);
		if (!name || symbol.st_shndx == SHN_UNDEF)
			return name;
		/* x86 counts from the end of the instruction. */
		*target += entry.r_addend + (decoder->machine == EM_X86_64 ? branch->size - within : 0);
		break;
	}
	return NULL;
}

static char *name_target(const struct decoder *decoder, const cs_insn *branch, uint64_t target)
{
	const char *name = relocate(decoder, branch, &target);
	const struct kprof_code *code = decoder->code;
	GElf_Off offset = 0;
	GElf_Sym symbol;

	if (!name && target - code->address < code->size)
		return g_strdup_printf("+0x%" PRIx64, target - code->address);
	if (!name)
		name = code->binary ? dwfl_module_addrinfo(code->binary->module, target, &offset,
							   &symbol, NULL, NULL, NULL) :
				      kprof_running_name(code->running, target);
	if (!name)
		return g_strdup_printf("0x%" PRIx64, target);
	return offset ? g_strdup_printf("%s+0x%" PRIx64, name, offset) : g_strdup(name);
}

static char *describe(const struct decoder *decoder, const cs_insn *instruction)
{
	const char *operands = instruction->op_str, *last = strrchr(operands, ' ');
	g_autofree char *target = NULL, *text = NULL;

	last = last ? last + 1 : operands;
	if (cs_insn_group(decoder->capstone, instruction, CS_GRP_BRANCH_RELATIVE))
		target = name_target(decoder, instruction,
				     g_ascii_strtoull(last + (*last == '#'), NULL, 0));
	text = g_strdup_printf("%-7s %.*s%s", instruction->mnemonic, (int)(last - operands), operands,
			       target ? target : last);
	return kprof_text_escape(g_strchomp(text), SIZE_MAX);
}

static char *describe_bytes(const uint8_t *bytes, size_t length)
{
	GString *text = g_string_new(".byte  ");

	for (size_t i = 0; i < length; i++)
		g_string_append_printf(text, "%s 0x%02x", i ? "," : "", bytes[i]);
	return g_string_free(text, FALSE);
}

static void clear_instruction(void *instruction)
{
	g_free(((struct kprof_instruction *)instruction)->text);
}

GArray *kprof_disassemble(const struct kprof_code *code)
{
	GArray *list = g_array_new(FALSE, FALSE, sizeof(struct kprof_instruction));
	struct decoder decoder = { .code = code };
	struct kprof_instruction next = {};
	bool x86;

	g_array_set_clear_func(list, clear_instruction);
	if (code->binary)
		inspect_binary(&decoder);
	else
		decoder.machine = kprof_running_machine(code->running);
	x86 = decoder.machine == EM_X86_64;
	cs_open(x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, x86 ? CS_MODE_64 : CS_MODE_ARM, &decoder.capstone);
	cs_option(decoder.capstone, CS_OPT_DETAIL, CS_OPT_ON);
	if (x86)
		cs_option(decoder.capstone, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);

	for (; next.offset < code->size; next.offset += next.length) {
		const uint8_t *bytes = code->bytes + next.offset;
		size_t left = code->size - next.offset;
		cs_insn *decoded;

		if (cs_disasm(decoder.capstone, bytes, left, code->address + next.offset, 1, &decoded)) {
			next.length = decoded->size;
			next.text = describe(&decoder, decoded);
			cs_free(decoded, 1);
		} else {
			next.length = x86 ? 1 : MIN(left, sizeof(uint32_t));
			next.text = describe_bytes(bytes, next.length);
		}
		g_array_append_val(list, next);
	}
	cs_close(&decoder.capstone);
	return list;
}
