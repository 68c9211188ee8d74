/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/flow.h"

#include "support/memory.h"

/* The edges on one side of a block. An entry to the function is an edge from no block. */
struct side {
	uint64_t known_sum;
	uint32_t unknown_count;
	uint32_t unknown_xor; /* of their indexes, which is the index once only one is left */
};

struct solver {
	const struct cfg *cfg;
	struct flow *flow;
	struct side *in, *out;
	PGO_VEC(uint32_t) changed; /* blocks to look at again */
};

static size_t edges_and_entries(const struct cfg *cfg)
{
	return cfg->edges.count + cfg->functions.count;
}

void flow_init(struct flow *flow, const struct cfg *cfg)
{
	*flow = (struct flow){ memory_array(cfg->blocks.count, sizeof(*flow->blocks)),
			       memory_array(edges_and_entries(cfg), sizeof(*flow->edges)) };

	flow->entries = flow->edges + cfg->edges.count;
}

void flow_deinit(struct flow *flow)
{
	free(flow->blocks);
	free(flow->edges);
	*flow = (struct flow){ 0 };
}

static uint32_t source_of(const struct cfg *cfg, uint32_t edge)
{
	return edge < cfg->edges.count ? cfg->edges.items[edge].source : PGO_NO_INDEX;
}

static uint32_t target_of(const struct cfg *cfg, uint32_t edge)
{
	if (edge < cfg->edges.count)
		return cfg->edges.items[edge].target;
	return cfg->functions.items[edge - cfg->edges.count].start_block;
}

static void side_add(struct side *side, uint32_t edge, struct pgo_count count)
{
	if (count.known) {
		side->known_sum = pgo_add_sat(side->known_sum, count.value);
	} else {
		side->unknown_count++;
		side->unknown_xor ^= edge;
	}
}

static void side_learn(struct side *side, uint32_t edge, uint64_t count)
{
	side->unknown_count--;
	side->unknown_xor ^= edge;
	side_add(side, edge, pgo_known(count));
}

static uint64_t side_rest(const struct side *side, uint64_t total)
{
	return total - PGO_MIN(total, side->known_sum);
}

static void learn(struct solver *solver, uint32_t edge, uint64_t count)
{
	uint32_t source = source_of(solver->cfg, edge);
	uint32_t target = target_of(solver->cfg, edge);

	solver->flow->edges[edge] = pgo_known(count);
	side_learn(&solver->in[target], edge, count);
	vec_push(&solver->changed, target);
	if (source != PGO_NO_INDEX) {
		side_learn(&solver->out[source], edge, count);
		vec_push(&solver->changed, source);
	}
}

static void balance_inflow(struct solver *solver, uint32_t block)
{
	struct pgo_count *count = &solver->flow->blocks[block];
	const struct side *in = &solver->in[block];

	if (!count->known && !in->unknown_count)
		*count = pgo_known(in->known_sum);
	else if (count->known && in->unknown_count == 1)
		learn(solver, in->unknown_xor, side_rest(in, count->value));
}

static void balance_outflow(struct solver *solver, uint32_t block)
{
	struct pgo_count *count = &solver->flow->blocks[block];
	const struct side *out = &solver->out[block];

	if (!count->known && !out->unknown_count && solver->cfg->blocks.items[block].edge_count) {
		*count = pgo_known(out->known_sum);
		balance_inflow(solver, block);
	} else if (count->known && out->unknown_count == 1) {
		uint32_t target = target_of(solver->cfg, out->unknown_xor);
		struct pgo_count room = solver->flow->blocks[target];
		uint64_t rest = side_rest(out, count->value);

		/* What is missing may have left through a call that never returned. */
		if (room.known)
			rest = PGO_MIN(rest, side_rest(&solver->in[target], room.value));
		learn(solver, out->unknown_xor, rest);
	}
}

void flow_solve(struct flow *flow, const struct cfg *cfg, const uint64_t *exits)
{
	struct solver solver = { cfg, flow, memory_array(cfg->blocks.count, sizeof(*solver.in)),
				 memory_array(cfg->blocks.count, sizeof(*solver.out)) };

	for (size_t i = 0; i < cfg->blocks.count; i++)
		solver.out[i].known_sum = exits[i];
	for (uint32_t edge = 0; edge < edges_and_entries(cfg); edge++) {
		side_add(&solver.in[target_of(cfg, edge)], edge, flow->edges[edge]);
		if (edge < cfg->edges.count)
			side_add(&solver.out[source_of(cfg, edge)], edge, flow->edges[edge]);
	}
	/* Inflow goes first: it always adds up, while a call can return never or twice. */
	for (size_t i = 0; i < cfg->by_address.count; i++)
		balance_inflow(&solver, cfg->by_address.items[i]);
	solver.changed.count = 0;
	for (size_t i = 0; i < cfg->by_address.count; i++) {
		vec_push(&solver.changed, cfg->by_address.items[i]);
		while (solver.changed.count) {
			uint32_t block = solver.changed.items[--solver.changed.count];

			balance_inflow(&solver, block);
			balance_outflow(&solver, block);
		}
	}
	free(solver.in);
	free(solver.out);
	pgo_vec_deinit(&solver.changed);
}

static void accumulate(struct pgo_count *sum, struct pgo_count count)
{
	*sum = sum->known && count.known ? pgo_known(pgo_add_sat(sum->value, count.value))
					 : (struct pgo_count){ 0 };
}

void flow_count_empty_blocks(struct flow *flow, const struct cfg *cfg)
{
	const struct cfg_block *blocks = cfg->blocks.items;

	/* Only the empty blocks on the way to some code can be counted. */
	for (size_t i = cfg->blocks.count; i--;)
		if (!blocks[i].size)
			flow->blocks[i] = (struct pgo_count){
				0, (blocks[i].flags & PGO_BLOCK_FALLS_THROUGH) &&
					   i + 1 < cfg->blocks.count &&
					   blocks[i + 1].function == blocks[i].function
			};
	for (size_t i = 0; i < cfg->functions.count; i++)
		if (!blocks[cfg->functions.items[i].first_block].size)
			flow->blocks[cfg->functions.items[i].first_block] = flow->entries[i];
	for (size_t i = 0; i < cfg->edges.count; i++) {
		const struct cfg_edge *edge = &cfg->edges.items[i];

		/* Nothing tells how a merged edge divides among the empty blocks before its end. */
		if (edge->listed == PGO_NO_INDEX) {
			bool unused = flow->edges[i].known && !flow->edges[i].value;

			for (uint32_t b = edge->target;
			     !unused && b && flow->blocks[b - 1].known && !blocks[b - 1].size; b--)
				flow->blocks[b - 1].known = false;
		} else if (edge->listed != edge->target) {
			accumulate(&flow->blocks[edge->listed], flow->edges[i]);
		}
	}
	for (size_t i = 1; i < cfg->blocks.count; i++)
		if (!blocks[i].size && !blocks[i - 1].size &&
		    (blocks[i - 1].flags & PGO_BLOCK_FALLS_THROUGH))
			accumulate(&flow->blocks[i], flow->blocks[i - 1]);
}

struct pgo_count flow_out_of(const struct flow *flow, const struct cfg_block *block)
{
	struct pgo_count sum = pgo_known(0);

	for (uint32_t i = 0; i < block->edge_count; i++)
		accumulate(&sum, flow->edges[block->first_edge + i]);
	return sum;
}

struct pgo_count *flow_into_blocks(const struct flow *flow, const struct cfg *cfg)
{
	struct pgo_count *sums = memory_array(cfg->blocks.count, sizeof(*sums));

	for (size_t i = 0; i < cfg->blocks.count; i++)
		sums[i] = pgo_known(0);
	for (uint32_t edge = 0; edge < edges_and_entries(cfg); edge++)
		accumulate(&sums[target_of(cfg, edge)], flow->edges[edge]);
	return sums;
}
