# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Launches test programs and counts their results. The script that sources this
# takes the arguments [KERNEL [PROGRAM[:CASE]]], of which an empty one means all.

# shellcheck source=selftests/guest/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

only_kernel=${1:-}
IFS=: read -r only_program only_case <<<"${2:-}"
# Those that need one CPU and little memory.
timed_torture='torture/guards torture/names torture/shortage torture/backtraces'
unset MAKEFLAGS MAKELEVEL

# begin LOG-DIR
begin() {
	logs=$1
	"$guest_dir/install-packages" build guest test
	rm -rf "$logs"
	mkdir -p "$logs"
}

# programs BUILD-DIR 'SUITE/GLOB...'
programs() (
	cd "$top/selftests"
	# shellcheck disable=SC2086
	for source in ${2// /.c }.c; do
		program=${source%.c}
		[ "${only_program:-${program#*/}}" != "${program#*/}" ] || echo "$top/build/$1/$program"
	done
)

# Runs in the background, with as many at once as there are cores for.
# launch NAME CORES COMMAND...
launch() {
	local name=$1 slots=$(($(nproc) / $2))
	shift 2

	while [ "$(jobs -pr | wc -l)" -ge $((slots > 0 ? slots : 1)) ]; do
		wait -n || true
	done
	{
		"$@" >"$logs/$name.log" 2>&1 || echo "not ok - $name did not finish" >>"$logs/$name.log"
		grep -v '^\(TAP\|1\.\.\|# Starting\|# PASSED\|# Totals\|# *\(RUN\|OK\|FAIL\) \)' "$logs/$name.log" |
			sed "s/^/$name: /"
	} &
}

# in_guest NAME KERNEL CPUS PROGRAMS [RUN-OPTION...]
in_guest() {
	local name=$1 kernel=$2 cpus=$3 cores=$3 list

	mapfile -t list < <(programs "selftests$(programs_suffix "$kernel")" "$4")
	shift 4
	[[ " $* " != *' -r '* ]] || cores=1
	if [ "${only_kernel:-$kernel}" = "$kernel" ] && [ ${#list[@]} -gt 0 ]; then
		! is_arm64 "$kernel" || "$guest_dir/install-packages" arm64
		build_programs "$kernel"
		"$guest_dir/build" "$kernel"
		launch "$name" "$cores" "$guest_dir/run" -c "$cpus" -o "$logs/$name" "$@" "$kernel" \
			"$top/selftests/run-programs" guest "$only_case" "${list[@]}"
	fi
}

# conclude KERNELS
conclude() {
	local passed failed

	wait
	passed=$(cat "$logs"/*.log 2>/dev/null | grep '^ok ' | grep -vc '# SKIP' || true)
	failed=$(cat "$logs"/*.log 2>/dev/null | grep -c '^not ok \|^ok .*# SKIP' || true)
	[ $((passed + failed)) -gt 0 ] || die "no test matches; the kernels are: $1"
	grep -H -B8 '^not ok ' "$logs"/*.log | grep -E '\.log(:not ok |-# )' | sed "s|^$top/||" || true
	echo "$passed passed, $failed failed"
	[ "$failed" -eq 0 ]
}
