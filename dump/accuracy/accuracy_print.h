/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report of `pgodump accuracy`. Its JSON is stored and read back: keys may only be added. */
#ifndef PGOMETA_ACCURACY_ACCURACY_PRINT_H
#define PGOMETA_ACCURACY_ACCURACY_PRINT_H

#include "accuracy/accuracy.h"
#include "accuracy/gates.h"
#include "output/table.h"

struct accuracy_view {
	const char *path;
	const bool *selected; /* as for accuracy_measure */
	size_t top;	      /* the length of the worst lists */
	bool with_blocks;     /* JSON has a row for each block and edge */
};

/* What goes between doc_begin and doc_end. */
void accuracy_print(struct doc *doc, const struct accuracy *accuracy,
		    const struct accuracy_view *view);

/* Its parts. */
void accuracy_print_worst_functions(struct doc *doc, const struct accuracy *accuracy, size_t top);
void accuracy_print_worst_branches(struct doc *doc, const struct accuracy *accuracy, size_t top);
void accuracy_print_scores(struct doc *doc, const struct accuracy *accuracy, const bool *selected);
void accuracy_print_counts(struct doc *doc, const struct accuracy *accuracy, const bool *selected);

/* Nothing for people if there are no gates. */
void accuracy_print_gates(struct doc *doc, const gate_list *gates);

#endif
