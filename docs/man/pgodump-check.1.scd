pgodump-check(1)

# NAME

pgodump-check - fail files and packages that are instrumented or whose PGO step failed

# SYNOPSIS

*pgodump check* [_OPTION_]... _PATH_...

*pgodump check* *--explain* _TAG_

# DESCRIPTION

A _PATH_ can be an ELF file, a static archive, a directory or a package. Debian,
RPM and conda packages are read, and so are wheels and other zip, 7z, tar and
cpio files, compressed or not. Nothing is unpacked to disk. Inside a directory or
a package, other files are passed over and symbolic links are not followed. The
packages of rpm 6 need the program *rpm2archive*.

Each finding is a line of the form _SEVERITY_: _PACKAGE_(_MEMBER_): _TAG_: _text_.
A pass without warnings prints nothing, unless no ELF file was found or BOLT has
rewritten a file since its link.

Instrumentation by clang, rustc, GCC, Go, gprof, MemProf and BOLT is found in any
build, even a stripped one. To tell whether a profile was applied, the file must
have been built through *pgometa-cc*(1), or with the flags of *pgodump-flags*(1).

Other files are judged by the options that they record. A profile option shows
only intent, so it never meets a requirement. If it is absent throughout, a
required profile fails.

# POLICY

Each of these options may be repeated. A policy file holds one on each line,
without the dashes and with a blank in place of the first *=*. In the file, *#*
begins a comment.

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
	Choose which findings give exit status 1. The default is *error*.

A _GLOB_ without a slash matches a file's name. One with a slash matches the path
or any tail of it. A requirement that matches no ELF file, or whose file lacks
the evidence, gives the verdict *unknown*.

# OPTIONS

*--policy*=_FILE_
	Read a policy file. The options above win over it. This may be repeated.

*--debug-package*=_FILE_
	Look for the debug files of stripped files in this package. This may be
	repeated.

*--profile*=_FILE_
	Weigh the code that has no unit records against this _.profdata_ file, and say
	whether it can be the profile that was used.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before /usr/lib/debug. This may be
	repeated.

*--max-member-size*=_BYTES_
	Refuse a package that has a larger member. By default the limit is 2 GiB, and
	holds only for code and for nested zip, 7z and RPM files. A whole package may
	unpack to this size, or to 1000 times its own size if that is more.

*-v*, *--verbose*
	Also show the notes, what each file records of its build, and the verdict of
	a pass.

*-q*, *--quiet*
	Show only warnings and errors.

*--explain*=_TAG_
	Show the cause and the cure of a finding.

*--list-tags*
	List the tags, and with *--verbose* explain them all.

*--format*=_FORMAT_
	Write *text*, *json*, *junit* or *sarif*. JUnit XML has a test case for each
	file, and SARIF 2.1.0 has a result for each finding.

The common options of *pgodump*(1) apply too.

# EXIT STATUS

The status is 0 for a pass. It is 1 if a finding is at least as serious as
*--fail-on*, or if a requirement cannot be judged. It is 2 if anything
could not be read, or the policy has a mistake.

# EXAMPLES

```
pgodump check /usr/bin /usr/lib
pgodump check --explain profile-not-applied
```

# SEE ALSO

*pgodump*(1), *dh_pgometa*(1), *pgometa-strip*(1), *pgometa-cc*(1), *pgometa-link*(1), *pgometa-ld*(7)
