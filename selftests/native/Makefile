# SPDX-License-Identifier: GPL-2.0
# Builds $(OUT)/hot_paths: the module's hot paths, from its own sources, as an x86-64 program.

OUT ?= ../../build/native
KMOD := ../../kmod
SHELL := bash

module_sources := tree.c exact/hook.c exact/shadow.c exact/timeline.c sample/record.c \
	arch/x86/unwind.c arch/x86/trails.c arch/x86/trampoline.S
objects := $(patsubst %,$(OUT)/kmod/%.o,$(module_sources)) \
	$(patsubst %,$(OUT)/%.o,$(wildcard *.c *.S))

# kernel.h stands for all of the kernel's headers, so each of those is an empty file.
headers := $(sort $(shell sed -n 's/^.include <\(\(linux\|asm\)\/.*\)>/\1/p' $(KMOD)/*.[ch] \
	$(KMOD)/{exact,sample,arch/x86}/*.[chS]))
headers := $(addprefix $(OUT)/include/,$(filter-out linux/types.h,$(headers)))

# As in the kernel, code is C11, lies in 2 GiB and uses neither vector registers nor a red zone.
flags := -std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Werror -fno-pie -fno-strict-aliasing \
	-fcf-protection=none -I$(abspath $(OUT))/include -I$(abspath ../../include) \
	-I$(abspath $(KMOD)) -include $(CURDIR)/kernel.h
$(OUT)/kmod/%: flags += -mgeneral-regs-only -mno-red-zone
$(OUT)/callees.c.o: flags += -mgeneral-regs-only -mno-red-zone -pg -mfentry

$(OUT)/hot_paths: $(objects)
	$(CC) -no-pie -z noexecstack -o $@ $^

$(OUT)/kmod/%.o: $(KMOD)/% | $(headers)
	@mkdir -p $(@D)
	$(CC) $(flags) -MMD -MP -c -o $@ $<

$(OUT)/%.o: % | $(headers) $(OUT)/include/callees.list
	$(CC) $(flags) -MMD -MP -c -o $@ $<

$(headers):
	@mkdir -p $(@D) && touch $@

$(OUT)/include/callees.list: | $(headers)
	printf 'CALLEE(%d)\n' {1..256} >$@

print-flags: $(headers) $(OUT)/include/callees.list
	@echo $(flags)

.PHONY: print-flags
-include $(objects:.o=.d)
