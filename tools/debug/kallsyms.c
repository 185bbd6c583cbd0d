// SPDX-License-Identifier: GPL-2.0
#include "kallsyms.h"

/* Lines are "ADDRESS TYPE NAME", and for a module then "\t[MODULE]". */
struct kprof_kallsyms *kprof_kallsyms_read(void)
{
	struct kprof_kallsyms *kallsyms = g_new0(struct kprof_kallsyms, 1);

	kallsyms->symbols = g_array_new(FALSE, FALSE, sizeof(struct kprof_symbol));
	g_file_get_contents("/proc/kallsyms", &kallsyms->text, NULL, NULL);
	for (char *rest = kallsyms->text, *line; (line = strsep(&rest, "\n"));) {
		struct kprof_symbol symbol = { .address = g_ascii_strtoull(line, &line, 16) };

		if (!symbol.address || strlen(line) < sizeof(" t ") || !strchr("tTwW", line[1]))
			continue;
		line += strlen(" t ");
		symbol.name = strsep(&line, "\t");
		strsep(&line, "[");
		symbol.image = line ? strsep(&line, "]") : "kernel";
		g_array_append_val(kallsyms->symbols, symbol);
	}
	return kallsyms;
}

void kprof_kallsyms_free(struct kprof_kallsyms *kallsyms)
{
	g_array_unref(kallsyms->symbols);
	g_free(kallsyms->text);
	g_free(kallsyms);
}
