pgodump-check(1)

# NAME

pgodump-check - fail files and packages that are instrumented or whose PGO step failed

# SYNOPSIS

*pgodump check* [_OPTION_]... _PATH_...

*pgodump check* *--explain* _TAG_

# DESCRIPTION

A _PATH_ is an ELF file, a static archive, a directory, a Debian or RPM package,
or a tar file, compressed or not. Packages are streamed, never unpacked to disk.
Inside a directory or a package, other files are passed over and symbolic links
are not followed.

Each finding is a line of the form _SEVERITY_: _PACKAGE_(_MEMBER_): _TAG_: _text_.
A pass without warnings prints nothing.

Instrumented code from clang, rustc and GCC is found in any build, stripped or
not. Whether a profile was applied can be told only from the block map, which
GCC does not write; see *pgodump-flags*(1).

# POLICY

Each of these may be repeated. A policy file holds them one to a line, without
the dashes and with a blank for the first *=*; there *#* begins a comment.

*--require-profile*[=_GLOB_]
	These files, or all, must have a profile.

*--require-link-check*[=_GLOB_]
	These linked files, or all, must have passed the link-time check.

*--min-profiled-share*='_X_ [_GLOB_]'
	At least _X_, such as 90% or 0.9, of the code of each of these files, or
	of all, must have a profile.

*--min-matched-share*='_X_ [_GLOB_]'
	At least _X_ of the profile's weight must have been accepted by the
	compiler, for each of these files or for all.

*--require-ran*='_FUNCTION_ [_GLOB_]'
	A function whose symbol matches the glob _FUNCTION_ must have a profile,
	and have run in training.

*--min-executions*='_N_ [_GLOB_]'
	Training must have run at least _N_ blocks of each of these files, or of
	all.

*--severity*=_TAG_=error|warning|note
	Change the severity of _TAG_.

*--override*='_TAG_ _GLOB_ _REASON_'
	Turn the findings on these files, inputs or functions into notes. An
	override that matches nothing is reported.

*--exclude*=_GLOB_
	Do not open these files or directories.

*--fail-on*=error|warning|never
	The findings that give exit status 1. The default is *error*.

A _GLOB_ without a slash matches a file's name. One with a slash matches the path
or any tail of it. A requirement that matches no ELF file, or whose file lacks
the evidence, gives the verdict *unknown*.

# OPTIONS

*--policy*=_FILE_
	Read a policy file. The options above win over it. May be repeated.

*--debug-package*=_FILE_
	Look for the debug files of stripped files in this package. May be repeated.

*--profile*=_FILE_
	Weigh the code that has no unit records against this _.profdata_ file, and say
	whether it can be the profile that was used.

*--debug-dir*=_DIR_
	Look for them in _DIR_, before /usr/lib/debug. May be repeated.

*--max-member-size*=_BYTES_
	Refuse a package with a larger member. The default is 2 GiB. A package may
	unpack to this size, or to 1000 times its own if that is more.

*-v*, *--verbose*
	Show the notes, and the verdict of a pass.

*--explain*=_TAG_
	Show the cause and the cure of a finding.

*--list-tags*
	List the tags, and with *--verbose* explain them all.

*--format*=_FORMAT_
	*text*, *json*, or *junit* for JUnit XML with a test case for each file.

The common options of *pgodump*(1) apply too.

# EXIT STATUS

0 for a pass. 1 for a finding at or above *--fail-on*, or for a requirement that
cannot be judged. 2 if anything could not be read, or the policy has a mistake.

# EXAMPLES

```
pgodump check /usr/bin /usr/lib
pgodump check --explain profile-not-applied
```

# SEE ALSO

*pgodump*(1), *dh_pgometa*(1), *pgometa-strip*(1), *pgometa-link*(1), *pgometa-ld*(7)
