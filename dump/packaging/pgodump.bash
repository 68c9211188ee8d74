# shellcheck shell=bash
# Completion for pgodump, pgometa-cc and pgometa-link. Commands, options and values are read from
# --help, which the programs print from their option tables.

# _pgometa_offer WORDS PREFIX
_pgometa_offer() {
	mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$2")
}

# _pgometa_values HELP OPTION PREFIX: with nothing to offer, bash completes file names.
_pgometa_values() {
	local values
	case $2 in
	--format) values=$(sed -n 's/^Formats: //p' <<<"$1") ;;
	--color) values='auto always never' ;;
	*) values=$(sed -nE "s/^ +(-., )?${2//[^a-z0-9-]/}\\[?=([^] ]*\\|[^] ]*).*/\\2/p" <<<"$1") ;;
	esac
	_pgometa_offer "${values//[,|]/ }" "$3"
}

# _pgometa_options HELP: fails if the word is neither an option nor an option's value.
_pgometa_options() {
	local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
	# bash makes three words of --option=value.
	if [[ $word == = ]]; then
		_pgometa_values "$1" "$previous" ''
	elif [[ $previous == = ]]; then
		_pgometa_values "$1" "${COMP_WORDS[COMP_CWORD - 2]}" "$word"
	elif [[ $word == -* ]]; then
		_pgometa_offer "$(sed -nE 's/^ {2,6}(-., )?(--[a-z0-9-]+=?).*/\2/p' <<<"$1")" "$word"
		[[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null || :
	elif [[ $previous == --* && $1 == *" $previous="* ]]; then
		_pgometa_values "$1" "$previous" "$word"
	else
		return 1
	fi
}

_pgodump() {
	local program=${1/#\~\//$HOME/} help commands files
	COMPREPLY=()
	help=$("$program" --help 2>/dev/null) || return
	commands=$(sed -nE '/^Commands/,$ s/^  ([a-z]+) .*/\1/p' <<<"$help")
	if ((COMP_CWORD > 1)) && grep -qxFe "${COMP_WORDS[1]}" <<<"$commands"; then
		help=$("$program" "${COMP_WORDS[1]}" --help)
	fi
	if ! _pgometa_options "$help" && ((COMP_CWORD == 1)); then
		_pgometa_offer "$commands" "$2"
		((${#COMPREPLY[@]})) || return 0
		mapfile -t files < <(compgen -f -- "$2")
		COMPREPLY+=("${files[@]}")
		compopt -o filenames 2>/dev/null || :
	fi
}

_pgometa_link() {
	local i
	COMPREPLY=()
	# Past our own options the words are the compiler's or the linker's.
	for ((i = 1; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == --?* || ${COMP_WORDS[i]} == = || ${COMP_WORDS[i - 1]} == = ]] ||
			return 0
	done
	_pgometa_options "$("${1/#\~\//$HOME/}" --help 2>/dev/null)" ||
		mapfile -t COMPREPLY < <(compgen -c -- "$2")
}

complete -o default -F _pgodump pgodump
complete -o default -F _pgometa_link pgometa-cc pgometa-link
