// SPDX-License-Identifier: GPL-2.0
/* ftrace selects by name alone or by address, so MODULE:NAME is sent as addresses. */
#include "debug/kallsyms.h"
#include "model/match.h"
#include "selection.h"

struct selection {
	struct kprof_link *link;
	struct nl_msg *request;
	struct kprof_kallsyms *kallsyms;	/* read on first use */
	unsigned int address_count;
};

static bool put_addresses(struct selection *selection, int type, const char *option, char *pattern,
			  GError **error)
{
	g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	const GArray *symbols;

	if (!selection->kallsyms)
		selection->kallsyms = kprof_kallsyms_read();
	symbols = selection->kallsyms->symbols;
	if (!symbols->len)
		return kprof_fail(error, "%s '%s': MODULE:NAME needs the addresses in /proc/kallsyms, so root and kernel.kptr_restrict below 2",
				  option, pattern);

	for (unsigned int i = 0; i < symbols->len; i++) {
		const struct kprof_symbol *symbol = &g_array_index(symbols, struct kprof_symbol, i);
		struct kprof_function function = { .name = (char *)symbol->name, .image = symbol->image };
		uint32_t address = symbol->address;

		if (!g_str_has_prefix(symbol->name, KPROF_PADDING_PREFIX) &&
		    kprof_match_function((char *[]){ pattern, NULL }, &function))
			g_array_append_val(addresses, address);
	}
	if (!addresses->len)
		return kprof_fail(error, "%s '%s': matches no function of a loaded module", option,
				  pattern);
	selection->address_count += addresses->len;
	if (selection->address_count > KPROF_MAX_ADDRESSES)
		return kprof_fail_usage(error, "%s '%s': MODULE:NAME may select %d functions in all; use a plain glob",
					option, pattern, KPROF_MAX_ADDRESSES);
	nla_put(selection->request, type, (int)(addresses->len * sizeof(uint32_t)), addresses->data);
	return true;
}

/* @address_type is 0 if the option cannot take addresses. */
static bool put_patterns(struct selection *selection, int glob_type, int address_type,
			 const char *option, char *const *patterns, GError **error)
{
	for (; patterns && *patterns; patterns++) {
		kprof_link_label(selection->link, option, *patterns);
		if (!strchr(*patterns, ':'))
			nla_put_string(selection->request, glob_type, *patterns);
		else if (!address_type)
			return kprof_fail_usage(error, "%s '%s': ftrace can leave out functions only by name; drop the module",
						option, *patterns);
		else if (!put_addresses(selection, address_type, option, *patterns, error))
			return false;
	}
	return true;
}

bool kprof_selection_put(struct kprof_link *link, struct nl_msg *request,
			 const struct kprof_settings *settings, GError **error)
{
	struct selection selection = { .link = link, .request = request };
	bool done = put_patterns(&selection, KPROF_A_ONLY, KPROF_A_ONLY_AT, "--only", settings->only,
				 error) &&
		    put_patterns(&selection, KPROF_A_SKIP, 0, "--skip", settings->skip, error) &&
		    put_patterns(&selection, KPROF_A_LATENCY, KPROF_A_LATENCY_AT, "--latency",
				 settings->latency, error);

	g_clear_pointer(&selection.kallsyms, kprof_kallsyms_free);
	return done;
}
