pgodump-callsites(1)

# NAME

pgodump-callsites - list every call with its count, and why it is hot or cold

# SYNOPSIS

*pgodump callsites* [_OPTION_]... _BINARY_

# DESCRIPTION

Lists the calls in a program or shared library, hottest first. For each it gives
the caller, the callee, the source line, the inline stack, the count, the class
and the reason for that class. It then lists the hot calls that were not
inlined.

With a sample profile, a call's count comes from its own entry in the profile.
The output then also lists the calls on which the block map disagrees, and says
how much of the profile still matches the binary. Without a sample profile, a
call takes the count of its block.

The classes are *hot*, *warm*, *cold*, *unsampled* and *unknown*. The compiler
treats an unsampled call as cold, and an unknown call has no count. The compiler
adjusts the samples before it uses them, so a class is an estimate of how the
compiler sees the call.

# OPTIONS

*--samples*=_PROFILE_
	Take the counts from this sample profile. _BINARY_ then needs debug
	information. If repeated, the profiles add up.

*--sample-accurate*
	Assume that a function without samples never ran, as clang does with
	*-fprofile-sample-accurate*.

*--function*=_GLOB_
	Keep only the calls from or to these functions, inlined callers included.
	May be repeated.

*--class*=hot|warm|cold|unsampled|unknown
	Keep only the calls of this class.

*--disagreeing*
	Keep only the calls on which the profile and the block map disagree.

*--summary*
	Leave the list of all calls out of text and JSON.

*--top*=_N_
	Show _N_ rows of each list, or all for 0. By default all calls are listed, and
	text shows 10 rows of each other list.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

*--format*=_FORMAT_
	*text*, *json*, or *csv* for the list of calls alone.

The common options of *pgodump*(1) apply too.

# EXIT STATUS

0 on success, even if the profile is stale. 2 if a file cannot be read or lacks
what is needed, or if no call matches *--function*.

# SEE ALSO

*pgodump*(1), *pgodump-samples*(1), *pgodump-remarks*(1)
