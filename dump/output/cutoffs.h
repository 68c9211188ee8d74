/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table of a summary's cutoffs. */
#ifndef PGOMETA_OUTPUT_CUTOFFS_H
#define PGOMETA_OUTPUT_CUTOFFS_H

#include <pgometa/summary.h>

#include "output/doc.h"

enum cutoff_kind {
	CUTOFFS_OF_BLOCKS,
	CUTOFFS_OF_LINES
};

/* Prints the first `count` of them. */
void cutoffs_print(struct doc *doc, const struct pgo_summary *summary, size_t count,
		   enum cutoff_kind kind);

#endif
