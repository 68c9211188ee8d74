pgodump-accuracy(1)

# NAME

pgodump-accuracy - compare the profile in a binary with what really ran

# SYNOPSIS

*pgodump accuracy* [_OPTION_]... _BINARY_ [_TRACE_]...

# DESCRIPTION

Scores the counts and probabilities in the block map of _BINARY_, a program or
shared library, against the sum of the traces. It lists the worst functions and
branches, and explains the loss.

A _TRACE_ is the output of *pgodump-record*(1) or callgrind, the branch stacks
that *perf-script*(1) prints, a BOLT _.fdata_ file, or text that begins with
*\# pgometa-trace 1*. It may be compressed. Without one, the post-link counts in
the block map serve. A trace that is truncated or of another build is refused.
What it does not cover is unknown, and takes no part in the scores.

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
	Fail if _METRIC_ is below, or above, _X_, or is undefined. _X_ is such as
	0.05 or 5%. May be repeated.

*--baseline*=_REPORT_
	What an earlier run wrote with *--format=json*, for *--max-drop*.

*--max-drop*=[_METRIC_=]_X_
	Fail if that metric, or any, is worse than the baseline's by more than _X_.
	May be repeated.

*--debug-dir*=_DIR_
	Look for separate debug files in _DIR_, before _/usr/lib/debug_. May be
	repeated.

The common options of *pgodump*(1) apply too.

# METRICS

Each is from 0 to 1.

*block_overlap*, *edge_overlap*, *entry_overlap*
	The share of the estimate that is on the right blocks, edges or function
	entries.

*block_overlap_bytes*, *block_overlap_local*
	Block overlap weighted by size, and taken within each function.

*probability_error*, *probability_error_unweighted*
	How far the branch probabilities are off: weighted by executions, and not.

*direction_agreement*
	The share of executions of branches whose likeliest way is the most taken.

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
