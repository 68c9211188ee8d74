/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tables of functions, and of the calls between them. */
#ifndef PGOMETA_VIEWS_FUNCTIONS_H
#define PGOMETA_VIEWS_FUNCTIONS_H

#include "binary/binary.h"
#include "output/table.h"

void print_functions(struct doc *doc, const struct subject *subject);
void print_hottest_functions(struct doc *doc, const struct subject *subject, size_t limit);
/* The calls to or from a selected function, heaviest first. */
void print_call_graph(struct doc *doc, const struct subject *subject);

/* The table of print_functions, for a caller that adds members to its JSON rows. */
void function_table_begin(struct table *table, struct doc *doc, const char *key);
void function_table_open_row(struct table *table, const struct subject *subject,
			     const struct pgo_function *function);

#endif
