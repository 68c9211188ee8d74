pgodump-accuracy(1)

# NAME

pgodump-accuracy - compare the profile in a binary with what really ran

# SYNOPSIS

*pgodump accuracy* [_OPTION_]... _BINARY_ [_TRACE_]...

# DESCRIPTION

Compares the counts and probabilities in the block map of _BINARY_, which is a
program or a shared library, with the sum of the traces. It lists the functions
and branches that differ most, and explains why they differ.

A _TRACE_ is the output of *pgodump-record*(1) or callgrind, the branch stacks
that *perf-script*(1) prints, a BOLT _.fdata_ file, or text that begins with
*\# pgometa-trace 1*. It may be compressed. If no trace is given, the post-link
counts in the block map are used.

A trace is refused if it is truncated or was recorded from another build. Exact
and sampled traces cannot be mixed. Code that no trace covers is left out of the
scores.

# OPTIONS

*--function*=_GLOB_
	Score only the functions whose mangled or demangled name matches. May be
	repeated.

*--top*=_N_
	Show the _N_ worst functions and branches instead of 10, or all for 0.

*--format*=_FORMAT_
	*text*, *markdown*, *json*, or *csv* for a row for each block and edge.

*--no-blocks*
	Leave the rows for blocks and edges out of JSON. A baseline and
	*pgodump-diff*(1) do not need them.

*--min*=_METRIC_=_X_, *--max*=_METRIC_=_X_
	Fail if _METRIC_ is below, or above, _X_, or is undefined. Write _X_ as a
	fraction from 0 to 1 or a percentage, such as 0.05 or 5%. May be repeated.

*--baseline*=_REPORT_
	Compare with _REPORT_, which an earlier run wrote with *--format=json*. This
	is needed for *--max-drop*.

*--max-drop*=[_METRIC_=]_X_
	Fail if _METRIC_, or any metric if none is named, is worse than in the
	baseline by more than _X_. May be repeated.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

The common options of *pgodump*(1) apply too.

# METRICS

Each metric is a number from 0 to 1.

*block_overlap*, *edge_overlap*, *entry_overlap*
	The share of the estimate that is on the right blocks, edges or function
	entries.

*block_overlap_bytes*, *block_overlap_local*
	Block overlap weighted by size, and taken within each function.

*block_overlap_repaired*
	Block overlap with repaired counts, and without the functions whose counts
	are suspect.

*probability_error*, *probability_error_unweighted*
	The mean error of the branch probabilities, with and without weighting by
	executions.

*direction_agreement*
	The share of executions of branches whose likeliest successor was also the
	most taken.

*hit_rate*, *hit_rate_limit*
	The share of branch executions that went the likeliest way, and the best
	that any profile could do.

*run_in_zero_entry*, *run_in_cold_blocks*, *run_in_hot_set*
	The share of the run in functions with entry count 0, in blocks with count
	0, and in the blocks that the profile calls hot.

*estimate_never_ran*
	The share of the estimate in blocks that never ran.

# EXIT STATUS

0 if every gate passed, 1 if one failed, and 2 if a file could not be used.

# EXAMPLE

```
pgodump record -o app.trace -- ./app
pgodump accuracy --min block_overlap=0.8 app app.trace
```

# SEE ALSO

*pgodump*(1), *pgodump-record*(1), *pgodump-diff*(1), *pgodump-bisect*(1)
