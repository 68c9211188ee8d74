pgodump-discriminators(1)

# NAME

pgodump-discriminators - find the blocks that a sample profile cannot tell apart

# SYNOPSIS

*pgodump discriminators* [_OPTION_]... _FILE_...

# DESCRIPTION

Decodes the DWARF discriminators of objects and linked files, and shows for
each pass how much of its bit field is used. If the file has a basic-block
address map, also shows how many keys (function, inline stack, line and
discriminator) several blocks share after each pass, and lists the worst.

# OPTIONS

*--encoding*=plain|fs|probe
	Decode the values in this way, whatever the file suggests.

*--fs-pass*=base|pass1|pass2|pass3|last
	List the keys that are shared after this flow-sensitive pass. The default
	is the last.

*--top*=_N_
	Show _N_ keys, or all for 0. The default is 10, and in CSV all.

*--keys*
	Show the list of keys alone. Without it, CSV holds the passes alone.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

*--format*=_FORMAT_
	*text*, *json* or *csv*.

The common options of *pgodump*(1) apply too. *--wide* shows every address of
a key.

# EXIT STATUS

0 if every file was read, else 2. The other files are still reported.

# SEE ALSO

*pgodump*(1), *pgodump-flags*(1), *pgodump-samples*(1)
