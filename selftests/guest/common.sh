# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Paths and helpers for the scripts that set up and run guests.

set -euo pipefail

guest_dir=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
top=$(realpath "$guest_dir/../..")
cache=${KPROF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kprof}
PATH=$PATH:/usr/sbin:/sbin

say() {
	echo "kprof: $*" >&2
}

die() {
	say "$@"
	exit 1
}

on_debian_12() {
	grep -qx 'VERSION_CODENAME=bookworm' /etc/os-release && grep -qx 'ID=debian' /etc/os-release
}

# The kernels that `make check` boots.
test_kernels() {
	if on_debian_12; then
		echo 6.1 6.12 7.3 6.12-arm64
	else
		echo installed
	fi
}

default_kernel() {
	test_kernels | cut -d' ' -f1
}

is_arm64() {
	[[ $1 == *-arm64 ]]
}

# The suffix of the build folders that hold a guest's programs.
programs_suffix() {
	! is_arm64 "$1" || echo -arm64
}

# apt_private DIR SUITE TOOL ARG...
# Runs apt-get or apt-cache with its state in DIR: it needs no root and
# sees nothing as installed. The mirrors are the system's own.
apt_private() {
	local state=$1/apt suite=$2 tool=$3
	local options=(-o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null
		-o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
	shift 3

	if is_arm64 "${state%/apt}"; then
		options+=(-o APT::Architecture=arm64 -o APT::Architectures=arm64)
	fi
	if [ "$suite" != bookworm ]; then
		options+=(-o "Dir::Etc::SourceList=$state/sources.list"
			-o Dir::Etc::SourceParts=/dev/null -o "APT::Default-Release=$suite")
	fi
	"$tool" "${options[@]}" "$@"
}

# apt_prepare DIR SUITE
apt_prepare() {
	local state=$1/apt suite=$2 mirror name

	mkdir -p "$state/lists/partial" "$state/archives/partial"
	# shellcheck disable=SC2016
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' |
		sed -n 1p)
	for name in "${suite%-backports}" "$suite"; do
		echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $name main"
	done | uniq >"$state/sources.list"
	apt_private "$1" "$suite" apt-get -qq update
}

# unpack_debs DIR: turns what apt has downloaded there into the tree DIR/root.
unpack_debs() {
	local deb

	mkdir -p "$1"/root/usr/{bin,sbin,lib,lib64}
	ln -s usr/bin usr/sbin usr/lib usr/lib64 "$1/root"
	for deb in "$1"/apt/archives/*.deb; do
		dpkg --fsys-tarfile "$deb" | tar -x -C "$1/root" --keep-directory-symlink
	done
	rm -r "$1/apt"
}

# unpack_linux_source DIR [MEMBER...]: leaves DIR/linux-source-6.12, whole or not at all.
unpack_linux_source() (
	local dir=$1 package=linux-source-6.12
	shift

	apt_prepare "$dir" bookworm
	cd "$dir/apt"
	apt_private "$dir" bookworm apt-get -qq download "$package" >&2
	dpkg --fsys-tarfile "$package"_*.deb | tar -xO "./usr/src/$package.tar.xz" | xz -dc -T0 |
		tar -x "$@"
	mv "$package" "$dir"
	rm -r "$dir/apt"
)

# build_programs KERNEL: kprofctl and the programs that run in that guest.
build_programs() (
	local suffix root=$cache/$1/root

	suffix=$(programs_suffix "$1")
	export CFLAGS='-O2 -g -Werror'
	if is_arm64 "$1"; then
		"$guest_dir/fetch-kernel" "$1"
		# Debian 12's cross GCC builds its kernel's modules, but is too old for C23.
		export CC="clang-22 --target=aarch64-linux-gnu --gcc-toolchain=/usr --sysroot=$root"
		# Clang sees an unused parameter in kselftest's TEST().
		export AR=aarch64-linux-gnu-ar CFLAGS="$CFLAGS -Wno-unused-parameter"
		export CPPFLAGS="-isystem $root/usr/include"
		export LDFLAGS="-L$root/usr/lib/aarch64-linux-gnu -Wl,-rpath-link=$root/usr/lib/aarch64-linux-gnu"
		export PKG_CONFIG_SYSROOT_DIR=$root
		export PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig:$root/usr/share/pkgconfig
	fi
	make -s -j"$(nproc)" -C "$top/tools" OUT="$top/build/tools$suffix"
	make -s -j"$(nproc)" -C "$top/selftests" OUT="$top/build/selftests$suffix" \
		TOOLS="$top/build/tools$suffix"
)
