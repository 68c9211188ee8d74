pgodump-discriminators(1)

# NAME

pgodump-discriminators - find the blocks that a sample profile cannot tell apart

# SYNOPSIS

*pgodump discriminators* [_OPTION_]... _FILE_...

# DESCRIPTION

Decodes the DWARF discriminators of objects and linked files, and shows for
each pass how much of its bit field is used. If the file has a basic-block
address map, it also shows how many keys are shared by several blocks after each
pass, and lists the worst of them. A key consists of a function, an inline
stack, a line and a discriminator.

# OPTIONS

*--encoding*=plain|fs|probe
	Use this encoding instead of detecting it from the file.

*--fs-pass*=base|pass1|pass2|pass3|last
	List the keys that are shared after this flow-sensitive pass. The default
	is the last.

*--top*=_N_
	Show _N_ keys, or all for 0. The default is 10, except that CSV shows all.

*--keys*
	Show only the list of keys. Without this option, CSV holds only the passes.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

*--format*=_FORMAT_
	*text*, *json* or *csv*.

The common options of *pgodump*(1) apply too. *--wide* shows every address of
a key.

# EXIT STATUS

0 if every file was read, and otherwise 2. A file that cannot be read does not
stop the others from being reported.

# SEE ALSO

*pgodump*(1), *pgodump-flags*(1), *pgodump-samples*(1)
