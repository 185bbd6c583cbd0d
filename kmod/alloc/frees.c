// SPDX-License-Identifier: GPL-2.0
/* Not kprobes, which skip a hit inside another's handler: a free that is missed looks like a leak. */
#include <linux/slab.h>

#include "clerk.h"
#include "probes.h"

static void on_bulk_free(unsigned long function, unsigned long site, struct ftrace_ops *ops,
			 struct ftrace_regs *regs)
{
	void **pointers = (void **)ftrace_regs_get_argument(regs, 2);
	size_t count = ftrace_regs_get_argument(regs, 1);

	while (count--)
		kprof_clerk_free(*pointers++);
}

static void on_vfree(unsigned long function, unsigned long site, struct ftrace_ops *ops,
		     struct ftrace_regs *regs)
{
	kprof_clerk_free((void *)ftrace_regs_get_argument(regs, 0));
}

/* The block ends here, where its owner lets go, so one that waits for RCU is never a leak. */
static void on_rcu_free(unsigned long function, unsigned long site, struct ftrace_ops *ops,
			struct ftrace_regs *regs)
{
	kprof_clerk_free(kvfree_call_rcu_pointer(ftrace_regs_get_argument(regs, 0),
						 ftrace_regs_get_argument(regs, 1)));
}

static const struct {
	ftrace_func_t callback;
	char *glob;
} hooks[] = {
	{ on_bulk_free, "kmem_cache_free_bulk" },
	{ on_vfree, "vfree*" },
	{ on_rcu_free, "k*free_call_rcu*" },
};

static struct ftrace_ops ops[ARRAY_SIZE(hooks)];
static unsigned int attached;

int kprof_alloc_frees_attach(void)
{
	for (; attached < ARRAY_SIZE(hooks); attached++) {
		struct ftrace_ops *next = &ops[attached];
		char glob[32];
		int err;

		*next = (struct ftrace_ops){
			.func = hooks[attached].callback,
			.flags = FTRACE_OPS_FL_PERMANENT | KPROF_FTRACE_OPS_WITH_ARGUMENTS,
		};
		/* ftrace writes to the glob. */
		err = ftrace_set_filter(next, glob, strscpy(glob, hooks[attached].glob, sizeof(glob)), 0);
		err = err ?: register_ftrace_function(next);
		if (err) {
			ftrace_free_filter(next);
			return err;
		}
	}
	return 0;
}

/* Also undoes an attach that failed. */
void kprof_alloc_frees_detach(void)
{
	while (attached) {
		unregister_ftrace_function(&ops[--attached]);
		ftrace_free_filter(&ops[attached]);
	}
}
