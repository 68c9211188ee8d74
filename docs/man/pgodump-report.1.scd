pgodump-report(1)

# NAME

pgodump-report - write one HTML page that shows whether PGO worked

# SYNOPSIS

*pgodump report* [_OPTION_]... _BINARY_ [_TRACE_]...

# DESCRIPTION

Writes a page that needs no other file and no network, and prints the answer at
its top: the verdict, how much of the code has a profile, and up to three things
to fix. The page also has the inputs, the findings, a map of the hot code, a
table of functions and the control flow of the hottest.

A _TRACE_ is any that *pgodump-accuracy*(1) reads. It adds the accuracy, plots
of the estimates against the truth, and the control flow of the worst functions.

# OPTIONS

*-o*, *--output*=_FILE_
	Write the page to _FILE_, or for *-* to standard output in place of the
	answer. The default is _pgodump.html_; with *--format=json*, no page.

*--samples*=_PROFILE_
	Add a flame graph of this sample profile, and the hot calls that were not
	inlined. Several profiles add up.

*--remarks*=_PATH_
	Add inlining by phase and inliner, from an optimisation record or a
	directory of them. May be repeated.

*--top*=_N_
	Show the _N_ hottest functions in the table, or all for 0. The default is
	2000.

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

The common options of *pgodump*(1) apply too. The page always demangles names,
and with *--wide* cuts none short.

# EXIT STATUS

0 whatever the verdict, or 2 if an input could not be read or the page could not
be written. To fail a build, use *pgodump-check*(1) or *pgodump-accuracy*(1).

# SEE ALSO

*pgodump*(1), *pgodump-record*(1), *pgodump-samples*(1), *pgodump-callsites*(1),
*pgodump-remarks*(1)
