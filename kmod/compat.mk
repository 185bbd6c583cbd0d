# SPDX-License-Identifier: GPL-2.0
# Sets kprof-features for compat.h. Stable kernels backport, so look in the headers, not at versions.

kprof-headers := $(patsubst -I%,%,$(filter -I%,$(LINUXINCLUDE)))
kprof-have = $(if $(shell grep -lsw $(2) $(addsuffix /$(3),$(kprof-headers))),-DKPROF_HAVE_$(1))
kprof-features := $(call kprof-have,HRTIMER_SETUP,hrtimer_setup,linux/hrtimer.h)
kprof-features += $(call kprof-have,FTRACE_REGS_ACCESSORS,ftrace_regs_get_stack_pointer,*/ftrace*.h)
kprof-features += $(call kprof-have,UNWIND_HINT_UNDEFINED,UNWIND_HINT_UNDEFINED,asm/unwind_hints.h)
kprof-features += $(call kprof-have,PAGE_BULK_LIST,page_list,linux/gfp.h)
