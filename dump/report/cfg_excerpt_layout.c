/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/cfg_excerpt_layout.h"

#include "support/memory.h"

/* A set of rows. */
typedef uint64_t row_set;

_Static_assert(MAX_EXCERPT_BLOCKS < 64, "a row_set has a bit for each block");

static row_set rows_spanned(const struct excerpt_edge *edge)
{
	uint32_t first = PGO_MIN(edge->source, edge->target);
	uint32_t last = PGO_MAX(edge->source, edge->target);

	return ((row_set)2 << last) - ((row_set)1 << first);
}

/* Bundles the edges by target, and gives short bundles the inner lanes, so that few lines cross. */
static void assign_lanes(const struct cfg_excerpt *excerpt, enum route route,
			 struct excerpt_layout *layout)
{
	row_set bundles[MAX_EXCERPT_BLOCKS] = { 0 }, taken[MAX_EXCERPT_BLOCKS] = { 0 };
	uint32_t lanes[MAX_EXCERPT_BLOCKS] = { 0 };
	const struct excerpt_edge *edges = excerpt->edges.items;

	for (size_t i = 0; i < excerpt->edges.count; i++)
		if (route_of(&edges[i]) == route)
			bundles[edges[i].target] |= rows_spanned(&edges[i]);
	for (int length = 1; length <= MAX_EXCERPT_BLOCKS; length++) {
		for (size_t target = 0; target < excerpt->blocks.count; target++) {
			if (__builtin_popcountll(bundles[target]) != length)
				continue;
			while (taken[lanes[target]] & bundles[target])
				lanes[target]++;
			taken[lanes[target]] |= bundles[target];
			layout->lane_counts[route] =
				PGO_MAX(layout->lane_counts[route], lanes[target] + 1);
		}
	}
	for (size_t i = 0; i < excerpt->edges.count; i++)
		if (route_of(&edges[i]) == route)
			layout->lanes[i] = lanes[edges[i].target];
}

struct excerpt_layout cfg_excerpt_lay_out(const struct cfg_excerpt *excerpt)
{
	struct excerpt_layout layout = { memory_array(excerpt->edges.count,
						      sizeof(*layout.lanes)) };

	assign_lanes(excerpt, ROUTE_DOWN, &layout);
	assign_lanes(excerpt, ROUTE_UP, &layout);
	return layout;
}
