# SPDX-License-Identifier: GPL-2.0

obj-m := kprof.o

# Traceable, so that the time kprof spends on itself has a row of its own.
kprof-traced := main netlink capture cpus upkeep leave
# Runs inside a hook or a sample, or once for each node.
kprof-untraced := tables names symbols describe tree scope tracepoints \
	sample/engine sample/record sample/timer sample/pmu

ifdef CONFIG_ARM64
kprof-untraced += arch/arm64/unwind arch/arm64/leaf
else ifdef CONFIG_UNWINDER_ORC
kprof-untraced += arch/x86/kernel_unwind arch/x86/unwind arch/x86/rules arch/x86/trails
else ifdef CONFIG_X86_64
kprof-untraced += arch/x86/kernel_unwind arch/x86/unwind_plain
else
$(error kprof runs on x86-64 and arm64)
endif

# Without the graph tracer __switch_to() is traceable, and it returns as another task.
ifeq ($(CONFIG_X86_64)$(CONFIG_FUNCTION_GRAPH_TRACER)$(CONFIG_DYNAMIC_FTRACE_WITH_ARGS),yyy)
kprof-traced += exact/calibrate exact/returns
kprof-untraced += exact/engine exact/hook exact/shadow exact/pool exact/seed exact/tasks \
	exact/boundary exact/filter exact/latency exact/nmi exact/timeline exact/unwinders arch/x86/trampoline
kprof-flags += -DCONFIG_KPROF_EXACT
endif

ifeq ($(CONFIG_KRETPROBES)$(sort $(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) $(CONFIG_DYNAMIC_FTRACE_WITH_REGS)),yy)
kprof-untraced += $(addprefix alloc/,engine events frees returns clerk ledger live sites frames arena)
kprof-flags += -DCONFIG_KPROF_ALLOC
endif

kprof-y := $(patsubst %,kmod/%.o,$(kprof-traced) $(kprof-untraced))
$(foreach name,$(kprof-untraced),$(eval CFLAGS_REMOVE_kmod/$(name).o := $(CC_FLAGS_FTRACE)))

include $(src)/kmod/compat.mk
kprof-flags := $(kprof-flags) $(kprof-features) -I$(src)/include -include $(src)/kmod/compat.h
ccflags-y := $(kprof-flags)
asflags-y := $(kprof-flags)
