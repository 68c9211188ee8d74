/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table of a summary's cutoffs. */
#ifndef PGOMETA_OUTPUT_CUTOFFS_H
#define PGOMETA_OUTPUT_CUTOFFS_H

#include <pgometa/summary.h>

#include "output/doc.h"

enum cutoff_subject {
	CUTOFFS_OF_BLOCKS,
	CUTOFFS_OF_LINES
};

/* Prints the first `count` of them. */
void print_cutoffs(struct doc *doc, const struct pgo_summary *summary, size_t count,
		   enum cutoff_subject subject);

#endif
