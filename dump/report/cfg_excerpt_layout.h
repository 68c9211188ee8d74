/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Routes an excerpt's edges. Its blocks stand in one column, in the order that the compiler chose,
 * so an edge goes straight down to the next block, down a lane on one side, or up a lane on the
 * other.
 */
#ifndef PGOMETA_REPORT_CFG_EXCERPT_LAYOUT_H
#define PGOMETA_REPORT_CFG_EXCERPT_LAYOUT_H

#include "report/cfg_excerpt.h"

enum route {
	ROUTE_STRAIGHT,
	ROUTE_DOWN,
	ROUTE_UP,
	ROUTE_COUNT
};

/* Edges share a lane only if they are apart, or have the same target. */
struct excerpt_layout {
	uint32_t *lanes; /* for each edge, from 0 outwards; to be freed */
	uint32_t lane_counts[ROUTE_COUNT];
};

static inline enum route route_of(const struct excerpt_edge *edge)
{
	if (edge->target <= edge->source)
		return ROUTE_UP;
	return edge->target == edge->source + 1 ? ROUTE_STRAIGHT : ROUTE_DOWN;
}

struct excerpt_layout cfg_excerpt_lay_out(const struct cfg_excerpt *excerpt);

#endif
