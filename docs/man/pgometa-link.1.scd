pgometa-link(1)

# NAME

pgometa-link - run a link, check its profile, and add .pgometa to the output

# SYNOPSIS

*pgometa-link* [--_OPTION_]... [--] _LINK-COMMAND_...

*pgometa-link* _LINKER-ARGUMENT_...

# DESCRIPTION

*pgometa-link* does what *pgometa-ld*(7) does, on ld.bfd, gold, lld and mold.
_LINK-COMMAND_ is a compiler driver, a linker, or any program that starts one.
Findings go to standard error. If they fail the link, the output is removed.

A driver runs unchanged, with a library in *LD_PRELOAD* that starts
*pgometa-link* in place of its linker. The linker is given a passive plugin or
*--trace*, so that it shows its inputs. If such an addition makes the link fail,
the linker runs again without it.

The command's output, status and signals pass through, and the linked file
differs from a plain link's only by two sections that are not loaded. A command
that does not link runs as it would alone. If only a linker script names the
output, it is not checked, and there is a warning.

If the first argument is not a command, the arguments are given to
*$PGOMETA_LINKER*. That suits tools that take only a linker's name, such as
Cargo.

# OPTIONS

*--fail-on*=*error*|*warning*|*never*
	The least severity that fails the link. The default is *error*.

*--ignore*=_TAG_
	Drop the findings with that tag. May be repeated.

*--policy*=_FILE_
	Apply a policy, as *pgodump-check*(1) does.

*--profile*=_FILE_
	Weigh the code that has no unit records against this _.profdata_ file, and say
	whether it can be the profile that was used.

*--report*=_FILE_
	Write the verdict and the findings there as JSON.

*--verbose*
	Print the notes, each input's status and the totals.

*--help*, *--version*
	Show the options, or the version.

Where a compiler runs *pgometa-link* as its linker, as with the flags from
*pgodump-flags*(1), give an option as *-Wl,--pgometa-*_OPTION_.
*-Wl,--pgometa-linker=*_PROGRAM_ names the real linker.

# ENVIRONMENT

*PGOMETA_LINKER*
	The program to run when no command is given. The default is *cc*.

*PGOMETA_OPTIONS*
	Options, with or without their dashes, separated by spaces and quoted as in a
	response file. The command line overrides them.

*TMPDIR*
	Where the objects that link-time optimisation generates are kept until they
	have been read.

# EXIT STATUS

That of the command. 1 if the check fails the link, 2 if an option is wrong, and
126 or 127 if the command cannot be run.

# EXAMPLE

```
pgometa-link --fail-on=warning clang-22 -fuse-ld=lld *.o -o app
```

# SEE ALSO

*pgodump*(1), *pgodump-flags*(1), *pgometa-ld*(7)
