# SPDX-License-Identifier: GPL-2.0
#
#   make [KDIR=...]                 kprof.ko and kprofctl
#   make install [PREFIX=]          all but the module; takes DESTDIR; also uninstall
#   make install-dkms [KVER=]       the module, through DKMS; install-module does without
#   make deb                        packages of both, in build/deb
#   make demo                       profile a stock kernel in QEMU
#   make check [KERNEL=] [TEST=]    the tests; TEST is PROGRAM or PROGRAM:CASE
#   make check-all                  also check-consumers (of the exports), check-packages and fuzz
#   make torture                    hours of abuse, on debug and real-time kernels too
#   make fuzz [TEST=] [SECS=]       TEST is arguments or reader; briefly, without SECS
#   make bench [KERNEL=] [BENCH=]   costs beside other profilers'; KERNEL=host on this machine
#   make lint
#   make deps                       install what 'make' and 'make install' need, on Debian 12

KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build
MAKEFLAGS += --no-print-directory

all: kprof.ko kprofctl

kprof.ko: FORCE
	@test -f '$(KDIR)/Makefile' || { \
		echo "no kernel headers in $(KDIR): install them, or give KDIR=..." >&2; exit 1; }
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' modules

kprofctl: FORCE
	$(MAKE) -C tools
	@cmp -s build/tools/kprofctl $@ || install build/tools/kprofctl $@

include packaging/install.mk

deps:
	@selftests/guest/install-packages build install

demo:
	@selftests/demo $(KERNEL)

check:
	@selftests/run '$(KERNEL)' '$(TEST)'

check-all check-consumers check-packages: check-%:
	@selftests/run $* '$(TEST)'

torture:
	@selftests/torture/run '$(KERNEL)' '$(TEST)'

fuzz:
	@selftests/fuzz/run '$(TEST)' '$(SECS)'

bench:
	@selftests/bench/run '$(KERNEL)' $(BENCH)

lint:
	@scripts/lint

clean:
	rm -rf build kprofctl kprof.ko *.o .*.o kprof.mod* .*.cmd Module.symvers modules.order
	find kmod \( -name '*.o' -o -name '.*.cmd' -o -name '.*.o.d' \) -delete

.PHONY: all deps demo check check-all check-consumers check-packages torture fuzz bench lint clean \
	FORCE
