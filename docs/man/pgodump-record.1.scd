pgodump-record(1)

# NAME

pgodump-record - run a command under callgrind and write a trace of it

# SYNOPSIS

*pgodump record* [_OPTION_]... [*--*] _COMMAND_ [_ARGUMENT_]...

# DESCRIPTION

Runs _COMMAND_, with its threads and child processes, under *valgrind*(1), and
writes their exact counts to one file for *pgodump-accuracy*(1). The command
runs about 50 times slower than usual.

Valgrind 3.19 can abort on the DWARF 5 that clang writes. If _COMMAND_ is such a
program, a temporary copy without debug sections runs in its place. The copy is
put in the same directory if that is writable, and the program sees the copy's
name as its own. This is not possible for a library, or for a program that
_COMMAND_ starts. Build those with *-gdwarf-4*, or run a copy made by
*objcopy --strip-debug*.

# OPTIONS

*-o*, *--output*=_TRACE_
	Write _TRACE_ instead of _pgodump.trace_.

*--format*=_FORMAT_
	With *json*, describe the recording on standard output, and send the
	command's output to standard error.

The common options of *pgodump*(1) apply too.

# ENVIRONMENT

*TMPDIR*
	The directory in which the parts of the trace are kept until they are merged.

# EXIT STATUS

0 on success, 1 if the command failed but left a trace, and 2 if there is no
trace.

# SEE ALSO

*pgodump*(1), *pgodump-accuracy*(1), *valgrind*(1)
