/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tables of accuracy_print. */
#ifndef PGOMETA_ACCURACY_ACCURACY_PRINT_PARTS_H
#define PGOMETA_ACCURACY_ACCURACY_PRINT_PARTS_H

#include "accuracy/accuracy.h"
#include "output/doc.h"

void accuracy_print_worst_functions(struct doc *doc, const struct accuracy *accuracy, size_t top);
void accuracy_print_worst_branches(struct doc *doc, const struct accuracy *accuracy, size_t top);
void accuracy_print_scores(struct doc *doc, const struct accuracy *accuracy, const bool *selected);
void accuracy_print_counts(struct doc *doc, const struct accuracy *accuracy, const bool *selected);

#endif
