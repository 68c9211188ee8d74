/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/dot.h"

#include "output/escape.h"
#include "support/abbreviate.h"
#include "support/memory.h"

enum {
	MAX_NAME_BYTES = 60,
	MAX_EXTRA_PEN_WIDTH = 4
};

/* Fills are light enough for black text, and darken with heat so that they print in grey too. */
static const struct {
	const char *fill, *line;
} colors[HEAT_LEVELS] = {
	[HEAT_UNKNOWN] = { "#f2f2f2", "#707070" }, [HEAT_COLD] = { "#e3eefa", "#7f9fc4" },
	[HEAT_MILD] = { "#fff6cc", "#a8963c" },	   [HEAT_WARM] = { "#ffd98a", "#cc8a14" },
	[HEAT_HOT] = { "#ffa564", "#d95f0e" },	   [HEAT_HOTTEST] = { "#f76f5e", "#b81d13" },
};

void dot_begin(struct pgo_out *out, const struct binary *binary)
{
	pgo_out_text(out, "digraph \"");
	escape_dot(out, binary->member ? binary->member : binary->path);
	pgo_out_text(out, "\" {\n"
			  "\tgraph [fontname=\"sans-serif\", labelloc=t]\n"
			  "\tnode [fontname=\"sans-serif\", fontsize=11, shape=box, style=filled]\n"
			  "\tedge [fontname=\"sans-serif\", fontsize=10]\n");
}

void dot_node_style(struct pgo_out *out, enum heat heat)
{
	pgo_out_printf(out, ", fillcolor=\"%s\", color=\"%s\"", colors[heat].fill,
		       colors[heat].line);
}

void dot_edge_style(struct pgo_out *out, enum heat heat, double share)
{
	double boldness = share > 0 ? sqrt(fmin(share, 1)) : 0;

	/* Graphviz keeps heavy edges short and straight. */
	pgo_out_printf(out, ", color=\"%s\", penwidth=%.1f, weight=%.0f", colors[heat].line,
		       1 + MAX_EXTRA_PEN_WIDTH * boldness, 1 + 99 * boldness);
}

void dot_symbol(struct doc *doc, const char *symbol)
{
	const char *name = symbol ? doc_symbol(doc, symbol) : "?";
	char *shorter = doc->wide ? NULL : abbreviate(name, MAX_NAME_BYTES);

	escape_dot(doc->out, shorter ? shorter : name);
	free(shorter);
}
