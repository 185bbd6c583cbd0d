# SPDX-License-Identifier: GPL-2.0
# The top Makefile's targets for installing and packaging. See Documentation/install.rst.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
UNITDIR ?= $(PREFIX)/lib/systemd/system

version := $(shell sed -n 's/.* KPROF_VERSION "\(.*\)"/\1/p' include/uapi/linux/kprof_version.h)
source_dir = $(PREFIX)/src/kprof-$(version)
doc_dir = $(PREFIX)/share/doc/kprof
man_page = $(PREFIX)/share/man/man1/kprofctl.1
completion = $(PREFIX)/share/bash-completion/completions/kprofctl

# $(call fill,TEMPLATE) prints it with its @NAMES@ replaced.
fill = sed -e 's|@VERSION@|$(version)|; s|@BINDIR@|$(BINDIR)|; s|@DATE@|$(shell date -R)|' $(2) $(1)
# $(call install_filled,TEMPLATE,PATH)
install_filled = $(call fill,$(1)) | install -D -m 644 /dev/stdin '$(DESTDIR)$(2)'

build/kprofctl.1: Documentation/kprofctl.rst include/uapi/linux/kprof_version.h
	@mkdir -p $(@D)
	$(call fill,$<) | rst2man --strict - $@

install: install-tool install-source
	@test -n '$(DESTDIR)' || echo "'make install-dkms' or 'make install-module' installs the module"

install-tool: kprofctl build/kprofctl.1
	install -D kprofctl '$(DESTDIR)$(BINDIR)/kprofctl'
	install -D -m 644 build/kprofctl.1 '$(DESTDIR)$(man_page)'
	install -D -m 644 packaging/completion.bash '$(DESTDIR)$(completion)'
	install -D -m 644 -t '$(DESTDIR)$(doc_dir)' CHANGELOG.md \
		$(filter-out %/kprofctl.rst,$(wildcard Documentation/*.rst))
	$(call install_filled,packaging/kprof.service.in,$(UNITDIR)/kprof.service)

install-source:
	rm -rf '$(DESTDIR)$(source_dir)'
	find Kbuild include kmod \( -name Kbuild -o -name '*.mk' -o -name '*.[chS]' \) -print0 | \
		xargs -0 -I{} install -D -m 644 {} '$(DESTDIR)$(source_dir)/{}'
	$(call install_filled,packaging/dkms.conf.in,$(source_dir)/dkms.conf)

# DKMS keeps a copy of the source, and would go on building that.
install-dkms: install-source uninstall-dkms
	dkms add '$(source_dir)'
	dkms install kprof/$(version) -k '$(KVER)'

install-module: kprof.ko
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' INSTALL_MOD_PATH='$(DESTDIR)' INSTALL_MOD_DIR=updates \
		modules_install
	test -n '$(DESTDIR)' || depmod '$(KVER)'

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/kprofctl' '$(DESTDIR)$(man_page)' '$(DESTDIR)$(completion)' \
		'$(DESTDIR)$(UNITDIR)/kprof.service'
	rm -rf '$(DESTDIR)$(doc_dir)' '$(DESTDIR)$(source_dir)'

uninstall-dkms:
	@test -z '$(DESTDIR)' || { echo 'DKMS does not take DESTDIR; see make deb' >&2; exit 1; }
	test -z "$$(dkms status kprof/$(version))" || dkms remove kprof/$(version) --all
	test '$(source_dir)' = /usr/src/kprof-$(version) || rm -rf /usr/src/kprof-$(version)

uninstall-module:
	rm -f '$(DESTDIR)/lib/modules/$(KVER)/updates'/kprof.ko*
	test -n '$(DESTDIR)' || depmod '$(KVER)'

deb_tree := build/deb/kprof-$(version)
build_depends = $(shell cut -d' ' -f1 selftests/guest/packages/build selftests/guest/packages/install | \
	paste -sd,)

deb:
	@selftests/guest/install-packages build install deb
	rm -rf build/deb
	mkdir -p $(deb_tree)
	cp -r CHANGELOG.md Documentation Kbuild Makefile include kmod packaging tools packaging/debian \
		$(deb_tree)
	$(call fill,packaging/debian/changelog.in) >$(deb_tree)/debian/changelog
	$(call fill,packaging/debian/control.in,-e 's|@BUILD_DEPENDS@|$(build_depends)|') \
		>$(deb_tree)/debian/control
	cd $(deb_tree) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign --no-pre-clean
	@ls build/deb/*.deb

.PHONY: install install-tool install-source install-dkms install-module deb \
	uninstall uninstall-dkms uninstall-module
