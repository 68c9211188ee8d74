/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The end of a link that succeeded. */
#ifndef PGOMETA_MERGE_FINISH_LINK_H
#define PGOMETA_MERGE_FINISH_LINK_H

#include "merge/merge.h"
#include "merge/options.h"

/*
 * Judges the output, prints the findings on stderr, writes the report and appends the sections.
 * False if the link must fail; the output is then gone. An output that is not a linked ELF file,
 * as with -r or /dev/null, is left alone. `merge` may be the NULL of a failed merge_create, and
 * afterwards may only be destroyed.
 */
bool merge_finish_link(struct merge *merge, const struct merge_options *options,
		       const char *output);

#endif
