# SPDX-License-Identifier: GPL-2.0
# Builds test programs: host/X as $(OUT)/host/X, and so on. TOOLS holds the libkprof.a to link.

OUT ?= ../build/selftests
TOOLS ?= ../build/tools
CFLAGS ?= -O2 -g
SUITES ?= timed parallel arm64 bench $(if $(findstring aarch64,$(CC)),,torture)

flags := $(shell $(MAKE) -s -C ../tools print-flags) -Werror -I.
# Benchmarks need no kselftest headers.
ifneq ($(SUITES),bench)
flags += -isystem $(shell guest/fetch-kernel-tools)/tools/testing/selftests
endif
libs := $(shell $(MAKE) -s -C ../tools print-libs)

support := $(patsubst %.c,$(OUT)/%.o,$(wildcard lib/*.c))
torture-support := $(patsubst %.c,$(OUT)/%.o,$(wildcard torture/support/*.c))
programs := $(patsubst %.c,$(OUT)/%,$(wildcard $(SUITES:=/*.c)))

all: $(programs)

$(filter $(OUT)/torture/%,$(programs)): $(torture-support)

$(programs): %: %.o $(support) $(TOOLS)/libkprof.a
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $(filter %.o,$^) $(filter %.a,$^) $(libs)

$(OUT)/guest/tally.so: guest/tally.c $(wildcard guest/*.h)
	@mkdir -p $(@D)
	$(CC) $(flags) $(CFLAGS) -shared -fPIC -o $@ $<

$(OUT)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(flags) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(support:.o=.d) $(torture-support:.o=.d) $(programs:=.d)
