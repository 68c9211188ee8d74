pgodump-report(1)

# NAME

pgodump-report - write one HTML page that shows whether PGO worked

# SYNOPSIS

*pgodump report* [_OPTION_]... _BINARY_ [_TRACE_]...

# DESCRIPTION

Writes a page that needs no other file and no network. The top of the page gives
the verdict, the share of the profile's weight that was applied, the functions
that lost their profile, and up to three things to fix. The command prints the
same answer. The page also has the inputs, the findings, a map of the hot code,
a searchable table of functions, and the control flow of the hottest functions.

A _TRACE_ is any trace that *pgodump-accuracy*(1) reads. It adds the accuracy
metrics, plots of the profile against the trace, and the control flow of the
worst functions.

# OPTIONS

*-o*, *--output*=_FILE_
	Write the page to _FILE_, or to standard output if _FILE_ is *-*; the answer
	is then not printed. The default is _pgodump.html_, except that
	*--format=json* writes no page unless this option is given.

*--samples*=_PROFILE_
	Add a flame graph of this sample profile, and the hot calls that were not
	inlined. Several profiles add up.

*--remarks*=_PATH_
	Add inlining by phase and inliner, from an optimisation record or a
	directory of records. Records of other programs are left out. May be
	repeated.

*--top*=_N_
	Keep only the _N_ hottest functions in the table, or all for 0. The default
	is all.

*--no-source*
	Keep the text of source lines out of the page. File names and line numbers
	stay.

*--profile*=_FILE_
	Weigh the code that has no unit records against this _.profdata_ file, and say
	whether it can be the profile that was used.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

*--format*=_FORMAT_
	*text* or *json*, for the printed answer.

The common options of *pgodump*(1) apply too. The page always demangles names.
With *--wide* it does not shorten them.

# EXIT STATUS

0 whatever the verdict is, or 2 if an input could not be read or the page could not
be written. To fail a build, use *pgodump-check*(1) or *pgodump-accuracy*(1).

# SEE ALSO

*pgodump*(1), *pgodump-record*(1), *pgodump-samples*(1), *pgodump-callsites*(1),
*pgodump-remarks*(1)
