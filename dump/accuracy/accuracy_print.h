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

/* Nothing for people if there are no gates. */
void accuracy_print_gates(struct doc *doc, const gate_list *gates);

#endif
