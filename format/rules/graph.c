/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/graph.h"

/* The table covers this many IDs for each block, and so costs time in step with the blocks. */
enum {
	DENSE_IDS_PER_BLOCK = 4,
	DENSE_IDS_EXTRA = 16
};

/* The index of the block with that ID, or PGO_NO_INDEX. */
static uint32_t find_block(const struct pgo_graph *graph, uint32_t id)
{
	if (PGO_LIKELY(id < graph->dense.count))
		return graph->dense.items[id];

	const uint64_t *index = pgo_map_find(&graph->sparse, id, 0);

	return index ? (uint32_t)*index : PGO_NO_INDEX;
}

static bool number_blocks(struct pgo_graph *graph)
{
	const struct pgo_record *record = graph->record;
	size_t covered = (size_t)record->block_count * DENSE_IDS_PER_BLOCK + DENSE_IDS_EXTRA;

	pgo_map_deinit(&graph->sparse);
	graph->dense.count = 0;
	if (!pgo_vec_reserve(&graph->dense, covered))
		return false;
	graph->dense.count = covered;
	memset(graph->dense.items, 0xff, covered * sizeof(uint32_t));
	/* Backwards, so that the first block with an ID keeps it. */
	for (uint32_t i = record->block_count; i-- > 0;) {
		uint32_t id = record->blocks[i].id, later = find_block(graph, id);

		if (later != PGO_NO_INDEX)
			graph->duplicate = later;
		if (id < covered) {
			graph->dense.items[id] = i;
			continue;
		}

		uint64_t *index = pgo_map_insert(&graph->sparse, id, 0, i);

		if (!index)
			return false;
		*index = i;
	}
	return true;
}

bool pgo_graph_build(struct pgo_graph *graph, const struct pgo_record *record)
{
	graph->record = record;
	graph->duplicate = PGO_NO_INDEX;
	graph->targets.count = 0;
	if (!number_blocks(graph) || !pgo_vec_reserve(&graph->targets, record->edge_count))
		return false;
	for (uint32_t i = 0; i < record->edge_count; i++)
		graph->targets.items[i] = find_block(graph, record->edges[i].id);
	graph->targets.count = record->edge_count;
	return true;
}

void pgo_graph_deinit(struct pgo_graph *graph)
{
	pgo_vec_deinit(&graph->targets);
	pgo_vec_deinit(&graph->dense);
	pgo_map_deinit(&graph->sparse);
}

bool pgo_graph_is_closed(const struct pgo_graph *graph)
{
	for (size_t i = 0; i < graph->targets.count; i++)
		if (graph->targets.items[i] == PGO_NO_INDEX)
			return false;
	return true;
}
