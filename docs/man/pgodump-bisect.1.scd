pgodump-bisect(1)

# NAME

pgodump-bisect - name the compiler pass that made a profile less accurate

# SYNOPSIS

*pgodump bisect* [_OPTION_]... *--build*=_COMMAND_ *--run*=_COMMAND_ _BINARY_

# DESCRIPTION

Builds _BINARY_ repeatedly, each time with a limit on the number of passes that
clang runs. It traces a run of each build as *pgodump-record*(1) does, and
scores it as *pgodump-accuracy*(1) does. The search ends when a single pass
separates a better score from a worse one. Progress is written to standard
error. A last build, without a limit, restores _BINARY_, even if the search
failed.

If the score falls in several steps, the search follows the larger fall, and
says how to find the others.

A build by GCC cannot be bisected, since GCC has no such limit.

# OPTIONS

*--build*=_COMMAND_
	Build with this shell command. It must compile again each time, with the
	profile and the block map, and must not hide clang's messages. Each *{}* in
	it is replaced by flags for clang, which must go to one compilation only.

*--run*=_COMMAND_
	Run _BINARY_ on its workload with this shell command.

*--function*=_GLOB_
	Score only the functions that match. May be repeated.

*--metric*=_METRIC_
	Score by _METRIC_ instead of *block_overlap*.

*--min-drop*=_X_
	Ignore a fall in the score that is smaller than _X_. The default is 0.01.

*--first*=_N_
	Start after pass _N_, instead of the one that reads the profile.

*--last*=_N_
	End with pass _N_, instead of the last.

*--format*=_FORMAT_
	*text* or *json*.

The common options of *pgodump*(1) apply too.

# ENVIRONMENT

*PGOMETA_BISECT_FLAGS*
	pgodump sets this for the build command. It holds the flags that replace *{}*.

# EXIT STATUS

0 if no pass is to blame, 1 if one is named, and 2 if a build or run failed,
several compilations received the flags, or the range holds no pass.

# SEE ALSO

*pgodump*(1), *pgodump-accuracy*(1), *pgodump-record*(1)
