pgodump-samples(1)

# NAME

pgodump-samples - show, reshape and write LLVM sample profiles

# SYNOPSIS

*pgodump samples* [_OPTION_]... _PROFILE_...

# DESCRIPTION

Reads sample profiles in LLVM's text, raw binary or extensible binary format,
adds them up, applies the operations, and shows the result.

# VIEWS

*--tree*
	Show the tree of calling contexts, with self and inclusive counts. This is
	the default.

*--function*=_GLOB_
	List the contexts of these functions instead. In folded stacks, keep the
	stacks that pass through them; in LLVM's format, keep their top-level
	records. May be repeated.

*--depth*=_N_
	Leave out contexts of more than _N_ frames; 0 sets no limit. In folded
	stacks their samples go to the nearest caller that is shown.

*--min-share*=_X_
	Leave out contexts whose inclusive count is less than this share of all
	samples. Write _X_ as a fraction or a percentage, such as 0.01 or 1%.

*--summary*
	Show the cutoffs and the hot and cold thresholds. If the file stores a
	summary that differs from its records, show both. CSV has the stored one.

*--symbol-list*
	List the functions of the profiled binary, if the profile names them.

# OPERATIONS

The operations are applied in this order.

*--fs-pass*=base|pass1|pass2|pass3|last
	Clear the bits of flow-sensitive discriminators that later passes set, and
	add up the counts whose keys become equal.

*--promote*=_CONTEXT_
	Move a context such as 'main:3 @ f', and all below it, to the root, as if
	that call were not inlined. May be repeated.

*--merge-cold*
	Shorten each cold context to its last frames, and merge those that become
	equal.

*--trim-cold*
	Delete the cold contexts.

*--flatten*
	Leave one record for each function.

# OTHER OPTIONS

*--cold-count*=_N_
	A context is cold if its total is below _N_. The default is the cold
	threshold that is computed from the records.

*--cold-frames*=_N_
	The number of frames that *--merge-cold* keeps. The default is 1.

*--lossy*
	Write *--format=llvm* even if the profile has something that text cannot
	hold: a symbol list, the partial or flow-sensitive flag, or MD5 names without
	*--binary*. Such a profile is otherwise refused, because the text would
	optimise the program differently.

*--binary*=_BINARY_
	Recover the names that are stored as MD5s from the symbols, probes and
	debug information of _BINARY_.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

*--format*=_FORMAT_
	*text*, *json*, *csv*, *llvm* for a text profile that clang and
	llvm-profdata read, or *folded* for flame-graph tools.

The common options of *pgodump*(1) apply too.

# EXIT STATUS

0 on success. 2 if a profile cannot be read, has no such context or function, or
cannot be written as text.

# SEE ALSO

*pgodump*(1), *pgodump-callsites*(1), *llvm-profdata*(1)
