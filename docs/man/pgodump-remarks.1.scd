pgodump-remarks(1)

# NAME

pgodump-remarks - show inlining by phase and inliner, from optimisation records

# SYNOPSIS

*pgodump remarks* [_OPTION_]... _PATH_...

# DESCRIPTION

Reads the YAML records that *-fsave-optimization-record* writes. A _PATH_ is a
record, or a directory to search for them. By default, it shows the inlined and
missed calls of each phase and inliner, and the call sites that no phase
inlined, hottest first. A phase or inliner that the compiler did not name is
inferred where possible, and then marked with "~".

# OPTIONS

*--totals*
	Show the decisions by phase and inliner. This is the default in CSV.

*--misses*
	Show the call sites that no phase inlined.

*--history*=_CALLEE_|_FILE_:_LINE_[:_COLUMN_]
	Show every remark on those calls, phase by phase.

*--binary*=_BINARY_
	Keep only the misses that are still calls in _BINARY_, which needs debug
	information, and rank them by the counts in its block map.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

*--system-headers*
	Also list the calls to the C++ runtime and to functions that system headers
	only declare, and the calls inside system headers that are not hot.

*--top*=_N_
	Show _N_ misses, or all for 0. The default is 10 in text, and otherwise all.

*--phase*=main|prelink|postlink|unknown
	Keep only the remarks of that phase.

*--inliner*=_NAME_
	Keep only the remarks of that inliner: sample-profile, early, always, cgscc,
	module, ml, unknown, or another that the totals show.

*--function*=_GLOB_
	Keep only the calls from or to a function whose symbol or demangled name
	matches. May be repeated.

*--file*=_GLOB_
	Keep only the calls in a source file whose path, or a trailing part of it,
	matches. May be repeated.

*--format*=_FORMAT_
	*text*, *json* or *csv*.

The common options of *pgodump*(1) apply too. *--wide* shows whole paths.

# EXIT STATUS

0 on success, or 2 if an input could not be read or there was no record.

# SEE ALSO

*pgodump*(1), *pgodump-flags*(1), *pgodump-callsites*(1), *llvm-remarkutil*(1)
