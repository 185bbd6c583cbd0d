# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for kprofctl. It asks kprofctl itself, so it has no lists to keep up.

# A refusal names the choices, and comes before the command does anything.
_kprofctl_choices() {
	"$@" '?' 2>&1 | sed -n 's/.* is not one of: //p' | tr -d ,
}

# _kprofctl_words PROGRAM PREVIOUS-WORD CURRENT-WORD
_kprofctl_words() {
	local program=$1 command=${COMP_WORDS[1]}

	if [ "$COMP_CWORD" -eq 1 ] || [ "$command" = help ]; then
		"$program" --help | sed -n 's/^  \([a-z]*\)  *[A-Z].*/\1/p'
		echo --help --version
		return
	fi
	case "$command $2" in
	'report --view' | 'report --sort' | 'report --order' | 'report --group-by' | 'report --sort-by' | \
		*' --context')
		_kprofctl_choices "$program" report "$2" ;;
	'report --units') _kprofctl_choices "$program" report --view gprof "$2" ;;
	'export --to') _kprofctl_choices "$program" export -o - "$2" ;;
	'record --to') _kprofctl_choices "$program" record --every 1 "$2" ;;
	*' -e' | *' --event') "$program" list | sed '1d; s/ .*//' ;;
	*' --') compgen -c -- "$3" ;;
	*) [[ $3 != -* ]] || "$program" "$command" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' ;;
	esac
}

_kprofctl() {
	mapfile -t COMPREPLY < <(compgen -W "$(_kprofctl_words "$1" "$3" "$2" 2>/dev/null)" -- "$2")
}

complete -o default -F _kprofctl kprofctl
