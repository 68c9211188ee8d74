pgometa-strip(1)

# NAME

pgometa-strip - remove the block map and .pgometa from stripped files

# SYNOPSIS

*pgometa-strip* [*--exclude*=_TEXT_]... _PATH_...

# DESCRIPTION

GNU *strip*(1) keeps the sections .llvm_bb_addr_map and .pgometa, which can be
half of a stripped file. *pgometa-strip* removes them, in place, from the programs
and shared libraries in each file or directory _PATH_. It keeps .note.pgometa, by
which *pgodump-check*(1) can still judge the file.

Split off the debug files first: they are then the only copy. Debug files,
objects, static archives and files that have debug information are left alone.

# OPTIONS

*--exclude*=_TEXT_
	Leave alone the files whose path holds _TEXT_.

*-H*, *--help*
	Show the usage.

# ENVIRONMENT

*OBJCOPY*
	The *objcopy*(1) to use, as for another architecture.

# SEE ALSO

*pgodump-check*(1), *dh_pgometa*(1)
