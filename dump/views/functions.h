/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tables of functions, and of the calls between them. */
#ifndef PGOMETA_VIEWS_FUNCTIONS_H
#define PGOMETA_VIEWS_FUNCTIONS_H

#include "binary/binary.h"
#include "output/table.h"

void functions_print(struct doc *doc, const struct binary *binary);
void functions_print_hottest(struct doc *doc, const struct binary *binary, size_t limit);
/* Those that the table of the hottest leaves out, as their counts are suspect. */
void functions_print_suspects(struct doc *doc, const struct binary *binary, size_t limit);
/* The calls to or from a selected function, heaviest first. */
void functions_print_calls(struct doc *doc, const struct binary *binary);

/* The table of functions_print, for a caller that adds members to its JSON rows. */
void functions_table_begin(struct table *table, struct doc *doc, const char *key);
void functions_table_open_row(struct table *table, const struct binary *binary,
			      const struct pgo_function *function);

#endif
