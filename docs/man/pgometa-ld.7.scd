pgometa-ld(7)

# NAME

pgometa-ld - linker plugin that validates and merges PGO metadata

# SYNOPSIS

*cc* _FILE_... *-Wl,-plugin,*_LIBDIR_*/pgometa/pgometa-ld.so*[*,-plugin-opt=*_OPTION_]...

# DESCRIPTION

The plugin reads the block map and the call graph of each object that ld.bfd or
gold links. It reports damaged metadata, left-over instrumentation, and objects
whose profile is missing or stale, on standard error. It then appends the
sections *.pgometa* and *.note.pgometa*, which *pgodump*(1) reads. It changes
nothing that is loaded at run time. A sound link prints nothing. If there is no
profile to judge, the link succeeds silently and its verdict is *unknown*.

lld and mold never load it: use *pgometa-link*(1) with them.
*pkg-config --variable=plugin pgometa* prints its path, and *pgodump-flags*(1)
all the flags that a build needs.

# OPTIONS

The linker gives each *-plugin-opt* to the *-plugin* before it. An unknown option
is an error, so put those for the LTO plugin first.

*fail-on*=*error*|*warning*|*never*
	The least severity that fails the link. The default is *error*.

*ignore*=_TAG_
	Drop the findings with that tag. May be repeated.

*policy*=_FILE_
	Apply a policy file; see *pgodump-check*(1).

*profile*=_FILE_
	Weigh the code that has no unit records against this _.profdata_ file, and say
	whether it can be the profile that was used.

*report*=_FILE_
	Write the verdict and all findings there as JSON.

*verbose*
	Also print the notes, each input's status and the totals.

# EXIT STATUS

If the link fails the check, or cannot be checked, the output is removed and the
linker exits with 1, unless *fail-on* is *never*.

# FILES

_OUTPUT_*.pgometa-tmp*
	The output's name while it is judged.

# SEE ALSO

*pgodump*(1), *pgometa-link*(1), *ld*(1)
