/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The beginning and the end of a link: its verdict, its report and the fate of its output. */
#ifndef PGOMETA_MERGE_FINISH_LINK_H
#define PGOMETA_MERGE_FINISH_LINK_H

#include "merge/merge.h"
#include "merge/options.h"

/* Removes the report of an earlier link, which a kill would leave to stand for this one. */
void merge_begin_link(const struct merge_options *options);

/*
 * Judges the output, prints the findings on stderr, writes the report and appends the sections.
 * False if the link must fail; the output is then gone. The output of -r, and one that is no
 * regular file, is left alone. `merge` may be the NULL of a failed merge_create, and afterwards
 * may only be destroyed.
 */
bool merge_finish_link(struct merge *merge, const struct merge_options *options,
		       const char *output);

/* For a link whose output cannot be found. False if it must fail, as a requirement is not met. */
bool merge_finish_unseen_link(const struct merge_options *options, const char *output,
			      const char *why);

/* For a link that failed: prints what its inputs suggest as the cause. `merge` may be NULL. */
void merge_explain_failure(struct merge *merge, const struct merge_options *options,
			   const char *output);

/* For a link that failed, or made nothing: its report says "unknown". */
void merge_abandon_link(const struct merge_options *options);

#endif
