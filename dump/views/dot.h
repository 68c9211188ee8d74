/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Graphs for Graphviz, coloured by heat and pruned to their hot part. */
#ifndef PGOMETA_VIEWS_DOT_H
#define PGOMETA_VIEWS_DOT_H

#include "binary/binary.h"
#include "binary/heat.h"
#include "views/code_writer.h"

/*
 * The control flow of the selected functions or, without a selection, of the hottest. `top` is the
 * number of blocks to keep in each. With a `writer`, blocks show their instructions.
 */
void dot_print_flow(struct doc *doc, struct binary *binary, struct pgo_count top,
		    struct code_writer *writer);
/* The calls to or from a selected function. `top` is the number of calls to keep. */
void dot_print_calls(struct doc *doc, const struct binary *binary, struct pgo_count top);

/* What the two have in common. */
void dot_begin(struct pgo_out *out, const struct binary *binary);
/* Attributes, each with a leading comma. `share` is of the heaviest edge's weight. */
void dot_node_style(struct pgo_out *out, enum heat heat);
void dot_edge_style(struct pgo_out *out, enum heat heat, double share);
/* A name for a label, abbreviated unless the document is wide. NULL is "?". */
void dot_symbol(struct doc *doc, const char *symbol);

#endif
