// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/filter.h>
#include <linux/module.h>
#include <uapi/linux/kprof.h>

#include "describe.h"

/* kallsyms gives generated code no module, and the kernel has bpf_prog_* functions of its own. */
static bool is_bpf_name(const char *name)
{
	size_t prefix = str_has_prefix(name, "bpf_prog_");

	if (prefix)
		return strspn(name + prefix, "0123456789abcdef") == 2 * BPF_TAG_SIZE;
	prefix = str_has_prefix(name, "bpf_trampoline_");
	return prefix && isdigit(name[prefix]);
}

/* Takes apart "name+0x10/0x80 [module]". */
bool kprof_describe(unsigned long address, char *scratch, struct kprof_description *out)
{
	char *rest = scratch;
	unsigned long offset;

	sprint_symbol(rest, address);
	out->name = strsep(&rest, "+");
	if (!rest || sscanf(rest, "%lx/%lx", &offset, &out->size) != 2 || offset >= out->size)
		return false;
	out->start = address - offset;

	strsep(&rest, "[");
	out->in_module = rest;
	out->is_bpf = !rest && is_bpf_name(out->name);
	if (rest)
		out->image = strsep(&rest, "]");
	else
		out->image = out->is_bpf ? "bpf" : "kernel";
	return true;
}

/* 0 if the module does not say. The reference to its kobject keeps it from being freed. */
static unsigned long stated_size(const char *module_name, unsigned long start)
{
	struct kobject *kobj = kset_find_obj(THIS_MODULE->mkobj.kobj.kset, module_name);
	struct module *module = kobj ? container_of(kobj, struct module_kobject, kobj)->mod : NULL;
	unsigned long size = 0;

	if (module) {
		const struct mod_kallsyms *table;
		unsigned int i;

		rcu_read_lock();
		table = rcu_dereference(module->kallsyms);
		for (i = 0; i < table->num_symtab; i++)
			if (table->symtab[i].st_value == start)
				size = max_t(unsigned long, size, table->symtab[i].st_size);
		rcu_read_unlock();
	}
	kobject_put(kobj);
	return size;
}

/* To kallsyms a function lasts until the next symbol, even over others that were stripped. */
void kprof_description_mind_gap(unsigned long address, struct kprof_description *found)
{
	unsigned long size = stated_size(found->image, found->start);

	if (!size || size >= found->size)
		return;
	if (address - found->start < size) {
		found->size = size;
	} else {
		found->name = KPROF_UNKNOWN_NAME;
		found->start += size;
		found->size -= size;
	}
}
