/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/hot_part.h"

#include "support/memory.h"

enum {
	SMALL_GRAPH = 20, /* is drawn whole */
	LARGE_GRAPH = 40
};

#define ENOUGH_OF_THE_WEIGHT 0.999

static int heaviest_first(const void *left, const void *right)
{
	const struct weighted *a = left, *b = right;

	return a->weight != b->weight ? PGO_COMPARE(b->weight, a->weight)
				      : PGO_COMPARE(a->index, b->index);
}

double hot_part_keep(weighted_list *items, struct pgo_count top)
{
	uint64_t most = top.known ? top.value : LARGE_GRAPH; /* 0 for all */
	size_t limit = most ? (size_t)PGO_MIN(most, items->count) : items->count, count = 0;
	bool prunes = !top.known && items->count > SMALL_GRAPH;
	double total = 0, kept = 0;

	pgo_vec_sort(items, heaviest_first);
	for (size_t i = 0; i < items->count; i++)
		total += (double)items->items[i].weight;
	while (count < limit && !(prunes && kept > total * ENOUGH_OF_THE_WEIGHT))
		kept += (double)items->items[count++].weight;
	items->count = count;
	return kept / total;
}

typedef PGO_VEC(uint32_t) block_queue;

static void search_breadth_first(const struct pgo_graph *graph, uint64_t least_flow,
				 block_queue *queue, uint32_t *parents)
{
	const struct pgo_record *record = graph->record;

	for (size_t next = 0; next < queue->count; next++) {
		const struct pgo_block *block = &record->blocks[queue->items[next]];

		for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count;
		     i++) {
			uint32_t target = graph->targets.items[i];

			if (target != PGO_NO_INDEX && parents[target] == PGO_NO_INDEX &&
			    (pgo_u128)block->frequency * record->edges[i].probability /
					    PGO_PROBABILITY_ONE >=
				    least_flow) {
				parents[target] = queue->items[next];
				vec_push(queue, target);
			}
		}
	}
}

/* LLVM scales a function's hottest block to about 2^54. */
static const uint64_t above_any_frequency = (uint64_t)1 << 56;

/* For each block, the one before it on a path from the entry, or PGO_NO_INDEX. To be freed. */
static uint32_t *find_parents(const struct pgo_graph *graph)
{
	uint32_t *parents = memory_array(graph->record->block_count, sizeof(*parents));
	block_queue queue = { 0 };

	for (uint32_t i = 1; i < graph->record->block_count; i++)
		parents[i] = PGO_NO_INDEX;
	vec_push(&queue, 0);
	/* Busy edges get the first turn, or a rare short cut would be drawn for the usual way. */
	for (uint64_t flow = above_any_frequency; flow; flow /= 2)
		search_breadth_first(graph, flow, &queue, parents);
	search_breadth_first(graph, 0, &queue, parents);
	pgo_vec_deinit(&queue);
	return parents;
}

bool *hot_part_heavy_blocks(const struct pgo_graph *graph, weighted_list *blocks,
			    struct pgo_count top)
{
	bool *hot = memory_array(graph->record->block_count, sizeof(*hot));
	uint32_t *parents = find_parents(graph);

	hot_part_keep(blocks, top);
	hot[0] = true;
	for (size_t i = 0; i < blocks->count; i++)
		for (size_t at = blocks->items[i].index; at != PGO_NO_INDEX && !hot[at];
		     at = parents[at])
			hot[at] = true;
	pgo_vec_deinit(blocks);
	free(parents);
	return hot;
}

bool *hot_part_blocks(const struct pgo_graph *graph, struct pgo_count top)
{
	weighted_list blocks = { 0 };

	for (uint32_t i = 0; i < graph->record->block_count; i++)
		vec_push(&blocks, (struct weighted){ graph->record->blocks[i].frequency, i });
	return hot_part_heavy_blocks(graph, &blocks, top);
}
