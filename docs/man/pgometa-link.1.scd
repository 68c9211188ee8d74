pgometa-link(1)

# NAME

pgometa-link - run a link, check its profile, and add .pgometa to the output

# SYNOPSIS

*pgometa-link* [--_OPTION_]... [--] _LINK-COMMAND_...

*pgometa-link* _LINKER-ARGUMENT_...

# DESCRIPTION

*pgometa-link* does what *pgometa-ld*(7) does, on ld.bfd, gold, lld and mold. It
runs _LINK-COMMAND_, which is a compiler driver or a linker, with a temporary
linker map, and takes from that the inputs and the code that each one gave.
Findings go to standard error. If they fail the link, the output is removed.

The command's output, status and signals pass through. Response files are read,
and *-Map*, *-M* and *--cref* give what they would have given. Objects that
LLVM's link-time optimisation generates are kept until they have been read.

A command that does not link is run untouched. Programs are told apart by name,
past wrappers such as *ccache* and *env*. One with an unknown name counts as a
link if it has *-o* and an object or source file. An output that only a linker
script names is not checked, and draws a warning.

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
	Options, with or without their dashes, parted by spaces and quoted as in a
	response file. The command line overrides them.

*TMPDIR*
	Where the map and the kept objects lie during the link.

# EXIT STATUS

That of the command. 1 if the check fails the link, 2 if an option is wrong, and
126 or 127 if the command cannot be run.

# EXAMPLE

```
pgometa-link --fail-on=warning clang-22 -fuse-ld=lld *.o -o app
```

# SEE ALSO

*pgodump*(1), *pgodump-flags*(1), *pgometa-ld*(7)
