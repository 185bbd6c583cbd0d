// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>

#include "lines.h"
#include "util/text.h"

bool kprof_line_at(struct kprof_binary *binary, uint64_t address, struct kprof_position *position)
{
	Dwfl_Line *line = dwfl_module_getsrc(binary->module, address);

	*position = (struct kprof_position){ .directory = dwfl_line_comp_dir(line) };
	position->file = dwfl_lineinfo(line, NULL, &position->line, NULL, NULL, NULL);
	return position->file;
}

static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr pc)
{
	Dwarf_Die child;

	for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
		int tag = dwarf_tag(&child);

		if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
		     tag == DW_TAG_lexical_block) && dwarf_haspc(&child, pc) > 0) {
			*scope = child;
			return true;
		}
	}
	return false;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &value);
	return value;
}

GArray *kprof_frames_at(struct kprof_binary *binary, uint64_t address)
{
	GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct kprof_position));
	struct kprof_position innermost;
	Dwarf_Files *files = NULL;
	Dwarf_Die *unit, scope;
	Dwarf_Addr bias;

	unit = dwfl_module_addrdie(binary->module, address, &bias);
	if (!unit || !kprof_line_at(binary, address, &innermost))
		return frames;
	dwarf_getsrcfiles(unit, &files, NULL);

	for (scope = *unit; enter_scope(&scope, address - bias);) {
		struct kprof_position call = innermost;

		if (dwarf_tag(&scope) == DW_TAG_lexical_block)
			continue;
		call.file = dwarf_filesrc(files, number_of(&scope, DW_AT_call_file), NULL, NULL);
		call.line = (int)number_of(&scope, DW_AT_call_line);
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine && call.file)
			g_array_append_val(frames, call);
		innermost.function = dwarf_diename(&scope);
	}
	return g_array_append_val(frames, innermost);
}

char *kprof_position_text(const struct kprof_position *position, bool whole_path)
{
	const char *slash = whole_path ? NULL : strrchr(position->file, '/');
	g_autofree char *file = kprof_text_escape(slash ? slash + 1 : position->file, SIZE_MAX);

	return g_strdup_printf("%s:%d", file, position->line);
}
