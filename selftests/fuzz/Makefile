# SPDX-License-Identifier: GPL-2.0
# Builds $(OUT)/arguments and $(OUT)/reader, against a libkprof.a that reports its coverage.

OUT ?= $(abspath ../../build/fuzz)
CC := clang-22
CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

flags := $(shell $(MAKE) -s -C ../../tools print-flags) -Werror
libs := $(shell $(MAKE) -s -C ../../tools print-libs)
library := $(OUT)/tools/libkprof.a

all: $(OUT)/arguments $(OUT)/reader

$(OUT)/arguments: wraps := $(shell sed -n 's/^typeof.* __wrap_\([a-z_]*\).*/-Wl,--wrap=\1/p' arguments.c)
$(OUT)/reader: mutator.c

$(OUT)/arguments $(OUT)/reader: $(OUT)/%: %.c fuzz.h Makefile $(library)
	$(CC) $(flags) $(CFLAGS) -fsanitize=fuzzer $(wraps) -o $@ $(filter %.c,$^) $(library) $(libs)

$(library): FORCE
	$(MAKE) -C ../../tools OUT=$(@D) CC=$(CC) CFLAGS='$(CFLAGS)' $@

.PHONY: all FORCE
