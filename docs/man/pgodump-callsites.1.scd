pgodump-callsites(1)

# NAME

pgodump-callsites - list every call with its count, and why it is hot or cold

# SYNOPSIS

*pgodump callsites* [_OPTION_]... _BINARY_

# DESCRIPTION

Lists the calls of a program or shared library, hottest first, with caller,
callee, source line, inline stack, count, class and the reason for the class.
Then lists the hot calls that were not inlined.

With a sample profile, a call's count comes from its own entry there. The
report adds the calls on which the block map disagrees, and how much of the
profile still matches the binary. Without one, the count is its block's.

The classes are *hot*, *warm* and *cold*; *unsampled*, which the compiler treats
as cold; and *unknown*, which has no count. The compiler infers its weights
from the samples, so a class is an estimate of its view.

# OPTIONS

*--samples*=_PROFILE_
	Take the counts from this sample profile. _BINARY_ then needs debug
	information. If repeated, the profiles add up.

*--sample-accurate*
	A function without samples never ran, as with clang's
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

0 on success, however stale the profile. 2 if a file cannot be read or lacks
what is needed, or if no call matches *--function*.

# SEE ALSO

*pgodump*(1), *pgodump-samples*(1), *pgodump-remarks*(1)
