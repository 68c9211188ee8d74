/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Tarjan's test for reducibility: collapse each loop into its header, inner loops first. A loop
 * that a block outside the header's search tree leads into has a second way in. Each block is
 * collapsed once, so the time is nearly linear however deep the loops are.
 */
#include "rules/loop_nest.h"

struct node {
	uint32_t number;      /* in preorder, from 1; 0 if unreachable */
	uint32_t last;	      /* the highest number among its descendants */
	uint32_t next_edge;   /* during the search */
	uint32_t first_inlet; /* an edge that leads here, plus 1 */
	uint32_t header;      /* what it has been collapsed into, at first itself */
};

struct inlet {
	uint32_t from, next;
};

struct forest {
	const struct pgo_graph *graph;
	struct pgo_loop_nest *nest;
	struct node *nodes;
	struct inlet *inlets; /* by edge */
	uint32_t *preorder, *stack;
	uint32_t reached, finished, depth;
};

static void discover(struct forest *f, uint32_t block)
{
	f->preorder[f->reached++] = block;
	f->nodes[block].number = f->reached;
	f->nodes[block].header = block;
	f->stack[f->depth++] = block;
}

static void search(struct forest *f)
{
	discover(f, 0);
	while (f->depth) {
		uint32_t from = f->stack[f->depth - 1];
		const struct pgo_block *block = &f->graph->record->blocks[from];
		struct node *node = &f->nodes[from];

		if (node->next_edge == block->edge_count) {
			node->last = f->reached;
			f->nest->order[f->finished++] = from;
			f->depth--;
			continue;
		}

		uint32_t edge = block->first_edge + node->next_edge++;
		uint32_t to = f->graph->targets.items[edge];

		f->inlets[edge] = (struct inlet){ from, f->nodes[to].first_inlet };
		f->nodes[to].first_inlet = edge + 1;
		if (!f->nodes[to].number)
			discover(f, to);
	}
}

static uint32_t outermost_header(struct forest *f, uint32_t block)
{
	while (f->nodes[block].header != block) {
		f->nodes[block].header = f->nodes[f->nodes[block].header].header;
		block = f->nodes[block].header;
	}
	return block;
}

static void collapse_loop(struct forest *f, uint32_t header)
{
	const struct node *top = &f->nodes[header];

	f->stack[f->depth++] = header;
	while (f->depth) {
		uint32_t block = f->stack[--f->depth];

		for (uint32_t i = f->nodes[block].first_inlet; i; i = f->inlets[i - 1].next) {
			uint32_t from = outermost_header(f, f->inlets[i - 1].from);
			uint32_t number = f->nodes[from].number;

			if (number < top->number || number > top->last) {
				f->nest->irreducible |= block != header;
				continue;
			}
			f->nest->blocks[header].is_header = true;
			if (from != header) {
				f->nodes[from].header = f->nest->blocks[from].parent = header;
				f->stack[f->depth++] = from;
			}
		}
	}
}

static void find_loops(struct forest *f)
{
	struct pgo_loop_nest *nest = f->nest;

	search(f);
	for (uint32_t i = 0; i < f->graph->record->block_count; i++)
		nest->blocks[i] = (struct pgo_loop_block){ PGO_NO_INDEX, PGO_NO_INDEX };
	nest->reached = f->reached;
	for (uint32_t i = 0; i < f->reached; i++)
		nest->blocks[nest->order[i]].rank = f->reached - 1 - i;
	for (uint32_t i = f->reached; i-- > 0;) {
		uint32_t block = f->preorder[i];

		nest->order[nest->blocks[block].rank] = block;
		collapse_loop(f, block);
	}
}

bool pgo_loop_nest_init(struct pgo_loop_nest *nest, const struct pgo_graph *graph)
{
	size_t blocks = graph->record->block_count;
	struct forest f = {
		.graph = graph,
		.nest = nest,
		.nodes = calloc(blocks + 1, sizeof(*f.nodes)),
		.inlets = calloc((size_t)graph->record->edge_count + 1, sizeof(*f.inlets)),
		.preorder = calloc(blocks + 1, sizeof(*f.preorder)),
		.stack = calloc(blocks + 1, sizeof(*f.stack)),
	};

	*nest = (struct pgo_loop_nest){ .blocks = calloc(blocks + 1, sizeof(*nest->blocks)),
					.order = calloc(blocks + 1, sizeof(*nest->order)) };

	bool ok = f.nodes && f.inlets && f.preorder && f.stack && nest->blocks && nest->order;

	if (!ok)
		pgo_loop_nest_deinit(nest);
	else if (blocks)
		find_loops(&f);
	free(f.nodes);
	free(f.inlets);
	free(f.preorder);
	free(f.stack);
	return ok;
}

void pgo_loop_nest_deinit(struct pgo_loop_nest *nest)
{
	free(nest->blocks);
	free(nest->order);
	*nest = (struct pgo_loop_nest){ 0 };
}
