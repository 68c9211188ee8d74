pgometa-strip(1)

# NAME

pgometa-strip - remove the block map and .pgometa from stripped files

# SYNOPSIS

*pgometa-strip* [*--exclude*=_TEXT_]... _PATH_...

# DESCRIPTION

GNU *strip*(1) keeps the sections .llvm_bb_addr_map, .pgometa and .pgometa.gcc,
which can make up half of a stripped file. *pgometa-strip* removes them from
programs and shared libraries, and changes those files in place. Each _PATH_ is
a file, or a directory that is searched recursively. The section .note.pgometa
is kept, so that *pgodump-check*(1) can still give a verdict on the file.

Create the separate debug files first, because afterwards they hold the only
copy of these sections. Debug files, objects, static archives and files that
still have debug information are not changed.

# OPTIONS

*--exclude*=_TEXT_
	Do not change the files whose path contains _TEXT_. This option may be
	repeated.

*-H*, *--help*
	Show the usage.

# ENVIRONMENT

*OBJCOPY*
	This variable names the *objcopy*(1) to run. Set it when the files are for
	another architecture.

# SEE ALSO

*pgodump-check*(1), *dh_pgometa*(1)
