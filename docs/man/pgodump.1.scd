pgodump(1)

# NAME

pgodump - show the profile that ELF files were built with

# SYNOPSIS

*pgodump* [_OPTION_]... [_FILE_]...

*pgodump* _COMMAND_ [_OPTION_]... _OPERAND_...

# DESCRIPTION

*pgodump* prints the metadata that clang and rustc write for profile-guided
optimisation, and what *pgometa-ld*(7) or *pgometa-link*(1) added to it. A
_FILE_ is an object, an archive, an executable, a shared library or a debug
file; the default is _a.out_. Write _./check_ for a file named like a command.

With no view, it shows how much of the profile's weight was applied, which
functions and inputs lack the profile, and the hottest functions. Counts that are
too large to be true are repaired where the map allows. Otherwise they are marked
"(suspect)", and left out of all totals and rankings.

A _FILE_ may also be an indexed LLVM profile (_.profdata_) or a GCC profile
(_.gcda_). *pgodump* then shows its kind, its identity, its summary and its
heaviest functions. Only *-f*, *-t*, *-x*, *--function* and *--top* apply.

Compile with *-fbasic-block-address-map -mllvm -pgo-analysis-map=all* to get
the metadata. An unknown count is shown as *?*, never as 0.

# VIEWS

*-f*, *--file-headers*
	The summary.

*-h*, *--section-headers*
	The sections that hold PGO data.

*-t*, *--syms*
	Every function, with its counts and its input.

*--blocks*
	Each function's blocks, with their counts and successors.

*--inputs*
	The objects and archive members that were linked, each with its status.
	If the link did not keep them, the source files are listed with the profile
	and LTO options that they record.

*--call-graph*
	The calls and how often each was made.

*--probes*
	The pseudo probes, each with the calls that it was inlined through, and their
	functions' descriptors.

*-x*, *--all-headers*
	All of the above, and every finding, with the notes.

*-s*, *--full-contents*
	The bytes of the PGO sections.

*-d*, *--disassemble*[=_SYMBOL_]
	The code, or only _SYMBOL_'s, as *objdump*(1) lists it. Each block is headed by
	its count, its share of the function and its successors, and a jump names its
	block. _SYMBOL_ may be a glob, and the option may be repeated.

# OPTIONS

*--function*=_GLOB_
	Only functions whose symbol matches, or its demangled name with or without
	parameters. May be repeated. In every command, it is an error if no function
	matches. Without a view, implies *--blocks*.

*--address*=_ADDRESS_
	Only the block at _ADDRESS_, which is hexadecimal, with or without *0x*.
	Without a view, implies *--blocks*.

*-l*, *--line-numbers*
	Add functions, source positions and discriminators to the code. Implies *-d*.

*-S*, *--source*
	Add source lines to the code. Implies *-d*.

*--trace*=_TRACE_
	Add the true counts in _TRACE_ to the code; see *pgodump-accuracy*(1). May be
	repeated. Implies *-d*.

*-M*, *--disassembler-options*=_OPTIONS_
	As in *objdump*(1), such as *intel*. May be repeated.

*--profile*=_FILE_
	Weigh the code that has no unit records against this _.profdata_ file, and say
	whether it can be the profile that was used.

*--debug-dir*=_DIR_
	Look for a stripped file's debug file in _DIR_ before _/usr/lib/debug_. It
	supplies the names, blocks and source lines that the file lacks. May be
	repeated.

*--no-show-raw-insn*
	Leave the instructions' bytes out of the code.

*--encoding*=plain|fs|probe
	With *-l*, decode discriminators in this way, whatever the file suggests. See
	*pgodump-discriminators*(1).

*-j*, *--section*=_NAME_
	Only that section, which need not hold PGO data. May be repeated.

*--top*=_N_
	Show the _N_ hottest functions instead of 10, or all for 0. In a graph, keep
	the _N_ hottest blocks or calls. In every command and format, this option keeps
	the first _N_ rows of each ranked list.

# FORMATS

*text*, *json*, *csv*
	Any view, but code is only shown as text.

*dot*
	For Graphviz: the control flow of the selected functions or of the three
	hottest, with instructions if *-d* is given, or *--call-graph*. Graphs are
	coloured by heat and pruned to their hot part.

*llvm*
	*--blocks* and *--call-graph* as *llvm-readobj --bb-addr-map* and
	*--cg-profile* print them in LLVM 22.

# COMMON OPTIONS

Every command takes these too.

*--format*=_FORMAT_
	Write *text*, *json*, or another of the formats that *--help* lists.

*-C*, *--demangle*
	Decode C++ and Rust names.

*-w*, *--wide*
	Do not shorten long names or lines.

*--color*[=_WHEN_]
	Use colour *always*, *never*, or only on a terminal (*auto*, the default).

*-H*, *--help*
	Show the options, and the commands.

*-V*, *--version*
	Show the version. Without a command, *-v* does too, as in objdump.

*@*_FILE_
	Read further arguments from _FILE_.

# ENVIRONMENT

*NO_COLOR*
	If not empty, *--color=auto* uses no colour.

# EXIT STATUS

A dump exits with 0, or with 1 if a file could not be read whole, an option is
wrong, or *--function* or *--address* matches nothing; it first prints what it
could. A command exits with 0 on a pass, 1 on
findings or a failed gate, and 2 if it could not do its job.

# SEE ALSO

*pgodump-flags*(1), *pgodump-check*(1), *pgodump-record*(1),
*pgodump-accuracy*(1), *pgodump-diff*(1), *pgodump-bisect*(1),
*pgodump-samples*(1), *pgodump-callsites*(1), *pgodump-discriminators*(1),
*pgodump-remarks*(1), *pgodump-report*(1), *pgometa-ld*(7), *pgometa-link*(1),
*objdump*(1)
