# SPDX-License-Identifier: GPL-2.0
# Builds $(OUT)/kprofctl, and libkprof.a with all but main() for the tests.

# Absolute, as the tests give it: a .d file only works for the spelling that made it.
OUT ?= $(abspath ../build/tools)
ifdef CROSS_COMPILE
CC := $(CROSS_COMPILE)gcc
AR := $(CROSS_COMPILE)ar
endif
PKG_CONFIG ?= $(CROSS_COMPILE)pkg-config
CFLAGS ?= -O2 -g

# The same for every architecture, so that the linters find it too.
generated := $(abspath ../build/generated)
packages := glib-2.0 libnl-genl-3.0 json-c smartcols libzstd libelf libdw capstone ncursesw \
	libprotobuf-c zlib
# As system headers, so that warnings are about our code alone.
includes := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(packages) 2>/dev/null))
tool_flags := -std=gnu23 -D_GNU_SOURCE -Wall -Wextra -I$(CURDIR) -I$(CURDIR)/../include/uapi \
	-isystem $(generated) $(includes)
tool_libs := $(shell $(PKG_CONFIG) --libs $(packages) 2>/dev/null) -lpfm -lm

objects := $(patsubst %.c,$(OUT)/%.o,$(wildcard */*.c)) $(OUT)/pprof.pb-c.o

$(OUT)/kprofctl: $(OUT)/main.o $(OUT)/libkprof.a
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(tool_libs)

$(OUT)/libkprof.a: $(objects)
	rm -f $@
	$(AR) qcs $@ $^

$(OUT)/%.o: %.c Makefile | requirements
	@mkdir -p $(@D)
	$(CC) $(tool_flags) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(OUT)/pprof.pb-c.o: $(generated)/pprof.pb-c.c
	@mkdir -p $(@D)
	$(CC) $(tool_flags) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(OUT)/export/pprof.o: $(generated)/pprof.pb-c.h

$(generated)/%.pb-c.c $(generated)/%.pb-c.h: export/%.proto | requirements
	@mkdir -p $(@D)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

requirements:
	@printf '#if __GNUC__ < 16 && __clang_major__ < 22\n#error\n#endif\n' | \
		$(CC) -E - >/dev/null 2>&1 || { \
		echo "kprofctl needs GCC 16 or Clang 22, and '$(CC)' is neither: run CC=... make" >&2; exit 1; }
	@$(PKG_CONFIG) --exists $(packages) || { \
		echo "kprofctl needs the development files of $(packages) and libpfm4;" \
		     "on Debian 12, 'make deps' installs them" >&2; exit 1; }

print-flags: $(generated)/pprof.pb-c.h
	@echo $(tool_flags)

print-libs:
	@echo $(tool_libs)

.PHONY: requirements print-flags print-libs
-include $(objects:.o=.d) $(OUT)/main.d
