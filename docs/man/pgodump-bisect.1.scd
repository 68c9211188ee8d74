pgodump-bisect(1)

# NAME

pgodump-bisect - name the compiler pass that made a profile less true

# SYNOPSIS

*pgodump bisect* [_OPTION_]... *--build*=_COMMAND_ *--run*=_COMMAND_ _BINARY_

# DESCRIPTION

Builds _BINARY_ again and again with a limit on clang's passes, traces a run of
each build as *pgodump-record*(1) does, and scores it as *pgodump-accuracy*(1)
does, until one pass is left between a better and a worse score. Progress goes
to standard error. A last build, without a limit, restores _BINARY_.

If the score falls in several steps, the search follows the larger fall, and
says how to find the others.

# OPTIONS

*--build*=_COMMAND_
	A shell command that compiles afresh, with the profile and the block map,
	and lets clang's messages through. Each *{}* in it is replaced by flags for
	clang, which should go to one compilation only.

*--run*=_COMMAND_
	A shell command that runs _BINARY_ on its workload.

*--function*=_GLOB_
	Score only the functions that match. May be repeated.

*--metric*=_METRIC_
	Score by _METRIC_ instead of *block_overlap*.

*--min-drop*=_X_
	Blame no pass if the score is worse by less than _X_; the default is 0.01.

*--first*=_N_
	Start after pass _N_, instead of the one that reads the profile.

*--last*=_N_
	End with pass _N_, instead of the last.

*--format*=_FORMAT_
	*text* or *json*.

The common options of *pgodump*(1) apply too.

# ENVIRONMENT

*PGOMETA_BISECT_FLAGS*
	Set for the build command, to the flags that replace *{}*.

# EXIT STATUS

0 if no pass is to blame, 1 if one is named, and 2 if a build or run failed.

# SEE ALSO

*pgodump*(1), *pgodump-accuracy*(1), *pgodump-record*(1)
