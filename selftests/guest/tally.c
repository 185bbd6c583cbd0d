// SPDX-License-Identifier: GPL-2.0
/* A QEMU plugin that counts how often a one-CPU guest runs each instruction. */
#include <glib.h>
#include <string.h>

#include "qemu_plugin.h"
#include "tally.h"

int qemu_plugin_version = 1;

static GHashTable *rows;	/* a set, by address */
static char *path;

static void save_and_clear([[maybe_unused]] unsigned int cpu, [[maybe_unused]] void *data)
{
	g_autoptr(GString) content = g_string_new(NULL);
	struct tally_row *row;
	GHashTableIter next;

	g_hash_table_iter_init(&next, rows);
	while (g_hash_table_iter_next(&next, (void **)&row, NULL)) {
		if (row->count)
			g_string_append_len(content, (const char *)row, sizeof(*row));
		row->count = 0;
	}
	if (!g_file_set_contents(path, content->str, (gssize)content->len, NULL))
		g_error("cannot write %s", path);
}

static void instrument([[maybe_unused]] uint64_t id, struct qemu_plugin_tb *block)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(block, i);
		struct tally_row wanted = { qemu_plugin_insn_vaddr(insn), 0 };
		struct tally_row *row = g_hash_table_lookup(rows, &wanted);
		uint64_t code = 0;

		if (!row) {
			row = g_memdup2(&wanted, sizeof(wanted));
			g_hash_table_add(rows, row);
		}
		qemu_plugin_register_vcpu_insn_exec_inline(insn, QEMU_PLUGIN_INLINE_ADD_U64, &row->count, 1);

		memcpy(&code, qemu_plugin_insn_data(insn), MIN(qemu_plugin_insn_size(insn), sizeof(code)));
		if (code == TALLY_MARK_X86 || code == TALLY_MARK_ARM64)
			qemu_plugin_register_vcpu_insn_exec_cb(insn, save_and_clear, QEMU_PLUGIN_CB_NO_REGS, NULL);
	}
}

/* The one argument is dir=DIRECTORY. */
int qemu_plugin_install(uint64_t id, [[maybe_unused]] const void *info, int count, char **arguments)
{
	if (count != 1 || !g_str_has_prefix(arguments[0], "dir="))
		return 1;
	path = g_build_filename(arguments[0] + strlen("dir="), TALLY_FILE, NULL);
	rows = g_hash_table_new(g_int64_hash, g_int64_equal);
	qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
	return 0;
}
