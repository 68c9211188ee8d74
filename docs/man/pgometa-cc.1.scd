pgometa-cc(1)

# NAME

pgometa-cc - run a compiler, record what became of the profile, and check links

# SYNOPSIS

*pgometa-cc* [--_OPTION_]... [--] _COMPILER_ _ARGUMENT_...

_LIBDIR_*/pgometa/bin/*_COMPILER_ _ARGUMENT_...

# DESCRIPTION

*pgometa-cc* runs clang or GCC with the given arguments. The compiler's exit
status, its messages and the code that it generates stay the same.

When the command uses a profile, *pgometa-cc* adds the flags that write a block
map. Every object gets a unit record, which says how the object was compiled and
which of its functions lost their profile. When the command links, the link is
checked as by *pgometa-link*(1), and the result is stored in the output for
*pgodump*(1) to show.

Commands that produce no object, such as those with *-E*, *-S* or *--version*,
are run unchanged. So are the test programs of Autoconf, CMake and Meson. The
link of an instrumented program for training is not checked.

_COMPILER_ may be preceded by other wrappers, as in *pgometa-cc ccache clang*.
These may have arguments of their own: *chrt*, *env*, *ionice*, *nice*,
*prlimit*, *setsid*, *stdbuf*, *taskset*, *time* and *timeout*. Put any other
program that has arguments before *pgometa-cc*.

When *pgometa-cc* is run through a symbolic link of another name, it runs the
next program of that name on *PATH*. The directory _LIBDIR_*/pgometa/bin* holds
such links for *cc*, *c++*, *gcc*, *g++*, *clang* and *clang++*.

# OPTIONS

The options concern the check of a link. They come before the compiler.

*--fail-on*=*error*|*warning*|*never*
	Fail the link on a finding of at least this severity. The default is
	*error*.

*--ignore*=_TAG_
	Drop the findings with that tag. This option may be repeated.

*--policy*=_FILE_
	Apply a policy, as *pgodump-check*(1) does.

*--profile*=_FILE_
	Weigh the objects that have no unit record against this profile.

*--report*=_FILE_
	Write the verdict and the findings to _FILE_ as JSON.

*--verbose*
	Also print the notes, the status of each input, and the totals.

*--help*, *--version*
	Show the options, or the version of *pgometa-cc*.

# ENVIRONMENT

*PGOMETA_OPTIONS*
	Options, with or without their dashes, separated by spaces. The command
	line overrides them.

*XDG_CACHE_HOME*
	The parent of the directory *pgometa*, which remembers for a day which
	flags each compiler accepts. The default is *~/.cache*. If that cannot be
	used, a directory in *TMPDIR* is. It is always safe to remove.

# EXIT STATUS

The status is that of the compiler. It is 1 if the check fails a link, 2 if an
option is wrong, and 126 or 127 if the compiler cannot be run.

# EXAMPLE

```
CC="pgometa-cc clang" ./configure --enable-optimizations
make
pgodump python
```

# SEE ALSO

*pgodump*(1), *pgodump-check*(1), *pgometa-link*(1)
