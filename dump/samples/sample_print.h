/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The views of a sample profile. */
#ifndef PGOMETA_SAMPLES_SAMPLE_PRINT_H
#define PGOMETA_SAMPLES_SAMPLE_PRINT_H

#include "output/doc.h"
#include "samples/sample_rows.h"

/* What kind of profile it is. */
void sample_print_traits(struct doc *doc, const struct sample_profile *profile);
/* The summary that the compiler uses and, if that is stored and the records give another, both. */
void sample_print_summary(struct doc *doc, const struct sample_profile *profile);
void sample_print_symbol_list(struct doc *doc, const struct sample_profile *profile);

/* These two take the rows of sample_tree_rows. */
void sample_print_tree(struct doc *doc, const struct sample_profile *profile,
		       const struct context_rows *rows);
void sample_print_folded(struct doc *doc, const struct sample_profile *profile,
			 const struct context_rows *rows);
/* Takes the rows of sample_function_rows. */
void sample_print_contexts(struct doc *doc, const struct sample_profile *profile,
			   const struct context_rows *rows);

#endif
