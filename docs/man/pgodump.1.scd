pgodump(1)

# NAME

pgodump - show the profile that ELF files were built with

# SYNOPSIS

*pgodump* [_OPTION_]... [_FILE_]...

*pgodump* _COMMAND_ [_OPTION_]... _OPERAND_...

# DESCRIPTION

*pgodump* prints the metadata on profile-guided optimisation that is in an ELF
file. The compiler writes part of it, and *pgometa-cc*(1), *pgometa-ld*(7) or
*pgometa-link*(1) adds the rest. A _FILE_ is an object, an archive, an
executable, a shared library or a debug file. The default is _a.out_. To dump a
file that has the name of a command, write it as a path, such as _./check_.

If no view is selected, *pgodump* shows how much of the profile's weight was
applied, which functions and inputs lack the profile, the hottest functions, and
what the file records of its build. Counts that are too large to be true are
repaired if the block map allows it. Otherwise they are marked "(suspect)", and
left out of all totals and rankings.

A _FILE_ may also be an indexed LLVM profile (_.profdata_) or a GCC profile
(_.gcda_). *pgodump* then shows its kind, its identity, its summary and its
heaviest functions. Only *-f*, *-t*, *-x*, *--function* and *--top* apply.

To get the metadata, compile through *pgometa-cc*(1), or with the flags that
*pgodump-flags*(1) prints. An unknown count is shown as *?*, never as 0.

# VIEWS

*-f*, *--file-headers*
	Show the summary.

*-h*, *--section-headers*
	List the sections that hold PGO data.

*-t*, *--syms*
	List every function, with its counts and its input.

*--blocks*
	List each function's blocks, with their counts and successors.

*--inputs*
	List the objects and archive members that were linked, each with its status.
	If the link did not record them, list the source files instead, with the
	profile and LTO options that they record.

*--call-graph*
	List the calls and how often each was made.

*--probes*
	List the pseudo probes, each with the calls that it was inlined through, and
	the descriptors of their functions.

*-x*, *--all-headers*
	Show all of the above, all of the build evidence, and every finding,
	including the notes.

*-s*, *--full-contents*
	Show the bytes of the PGO sections.

*-d*, *--disassemble*[=_SYMBOL_]
	Disassemble all the code, or only the function _SYMBOL_, as *objdump*(1)
	does. A heading gives each block's count, its share of the function and its
	successors. A jump names the block that it goes to. _SYMBOL_ may be a glob,
	and the option may be repeated.

# OPTIONS

*--function*=_GLOB_
	Show only the functions whose symbol or demangled name matches. The demangled
	name can be given with or without its parameters. In every command, it is an
	error if no function matches. This option may be repeated, and implies
	*--blocks* if no view is selected.

*--address*=_ADDRESS_
	Show only the block at _ADDRESS_, which is hexadecimal, with or without *0x*.
	This option implies *--blocks* if no view is selected.

*-l*, *--line-numbers*
	Add function names, source positions and discriminators to the disassembly.
	This option implies *-d*.

*-S*, *--source*
	Add source lines to the disassembly. This option implies *-d*.

*--trace*=_TRACE_
	Add the counts that were measured in _TRACE_ to the disassembly; see
	*pgodump-accuracy*(1). This option may be repeated, and implies *-d*.

*-M*, *--disassembler-options*=_OPTIONS_
	Pass options such as *intel* to the disassembler, as in *objdump*(1). This
	option may be repeated.

*--profile*=_FILE_
	For code that has no unit records, take the functions' weights from this
	_.profdata_ file. Also say whether it can be the profile that the compiler
	used.

*--debug-dir*=_DIR_
	Look for a stripped file's debug file in _DIR_ before _/usr/lib/debug_. The
	debug file supplies the names, blocks and source lines that the stripped file
	lacks. This option may be repeated.

*--no-show-raw-insn*
	Do not print the bytes of each instruction.

*--encoding*=plain|fs|probe
	With *-l*, decode discriminators in this way, whatever the file suggests. See
	*pgodump-discriminators*(1).

*-j*, *--section*=_NAME_
	Show only this section, which need not hold PGO data. This option may be
	repeated.

*--top*=_N_
	Show the _N_ hottest functions instead of 10, or all for 0. In a graph, keep
	the _N_ hottest blocks or calls. In every command and format, this option keeps
	the first _N_ rows of each ranked list.

# FORMATS

*text*, *json*, *csv*
	These formats work with every view, except that disassembly is only available
	as text.

*dot*
	This format is for Graphviz. It draws the control flow of the selected
	functions, or of the three hottest, and includes the instructions if *-d* is
	given. With *--call-graph* it draws the calls. Graphs are coloured by count
	and reduced to their hot part.

*llvm*
	This format prints *--blocks* and *--call-graph* as LLVM 22 does with
	*llvm-readobj --bb-addr-map* and *--cg-profile*.

# COMMON OPTIONS

Every command also accepts these options.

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
	If this variable is not empty, *--color=auto* uses no colour.

# EXIT STATUS

A dump exits with 0 on success. It exits with 1 if a file could not be read
completely, if an option is wrong, or if *--function* or *--address* matches
nothing. It still prints whatever it could read.

A command exits with 0 if its check passes, with 1 if findings or a threshold
make it fail, and with 2 if an error kept it from finishing.

# SEE ALSO

*pgodump-flags*(1), *pgodump-check*(1), *pgodump-record*(1),
*pgodump-accuracy*(1), *pgodump-diff*(1), *pgodump-bisect*(1),
*pgodump-samples*(1), *pgodump-callsites*(1), *pgodump-discriminators*(1),
*pgodump-remarks*(1), *pgodump-report*(1), *pgometa-ld*(7), *pgometa-link*(1),
*pgometa-cc*(1), *objdump*(1)
