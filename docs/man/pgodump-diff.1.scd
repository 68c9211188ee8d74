pgodump-diff(1)

# NAME

pgodump-diff - compare the profiles of two binaries, or two stored accuracy reports

# SYNOPSIS

*pgodump diff* [_OPTION_]... _OLD_ _NEW_

# DESCRIPTION

_OLD_ and _NEW_ are each a binary, or a JSON report that *pgodump-accuracy*(1)
wrote. The command first compares the share of the profile's weight that was
applied. It then lists the functions that lost or gained a profile, that became
hot or colder, and that were added or removed. If both builds were scored
against a trace, it also shows how each metric changed, and which functions and
source lines changed it.

Functions are matched by name and source file, and branches by inline stack or
source position. Addresses and block IDs are not used.

# OPTIONS

*--old-trace*=_TRACE_, *--new-trace*=_TRACE_
	Score that binary against _TRACE_. May be repeated.

*--max-drop*=[_METRIC_=]_X_
	Fail if _METRIC_, or any metric if none is named, became worse by more than
	_X_ or is undefined. May be repeated.

*--top*=_N_
	Show _N_ rows of each list, or all for 0. The default is 10, and in JSON all.

*--format*=_FORMAT_
	*text*, *markdown* or *json*.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

The common options of *pgodump*(1) apply too.

# EXIT STATUS

1 if a hot function lost its profile, if 1% more of the profile's weight was
discarded, if the new training ran far less than the old, or if a gate failed.
2 if a file could not be used, and otherwise 0.

# SEE ALSO

*pgodump*(1), *pgodump-accuracy*(1), *pgodump-bisect*(1)
