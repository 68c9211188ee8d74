/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/trace_counts.h"

#include "support/memory.h"
#include "trace/direct_branch.h"
#include "trace/transfer.h"

struct block_notes {
	uint64_t inflow;   /* by recorded edges */
	uint64_t arrivals; /* of calls, or of exceptions */
	/* The last call that came back, and how often: the flow that reached the block's end. */
	uint64_t return_address, returns;
	bool decided; /* by the outcomes of its conditional branches */
};

struct gatherer {
	const struct cfg *cfg;
	const struct placed_trace *placed;
	struct trace_counts *traced;
	struct flow *flow;
	struct block_notes *notes;
	bool *active; /* for each function: it did something of its own */
};

static bool has(const struct gatherer *g, enum trace_kind kind)
{
	return g->placed->counts[kind].count;
}

static void note_activity(struct gatherer *g, uint32_t block, uint64_t count)
{
	if (block != PGO_NO_INDEX && count) {
		g->active[g->cfg->blocks.items[block].function] = true;
		g->traced->ran = true;
	}
}

static void judge(struct gatherer *g, bool fits)
{
	g->traced->checked++;
	g->traced->contradicted += !fits;
}

static void note_departure(struct gatherer *g, uint32_t block, const struct placed_count *item)
{
	struct direct_branch branch;

	g->traced->departed[block] = true;
	if (direct_branch_at(g->cfg->binary->file, item->a, &branch) && branch.conditional)
		g->traced->exits[block] = pgo_add_sat(g->traced->exits[block], item->count);
}

static void note_return(struct block_notes *notes, const struct placed_count *item)
{
	if (item->b > notes->return_address) {
		notes->return_address = item->b;
		notes->returns = 0;
	}
	if (item->b == notes->return_address)
		notes->returns = pgo_add_sat(notes->returns, item->count);
}

/* Callgrind counts a `rep` instruction once for each round, and shows a jump to itself. */
static void discount_repeats(struct gatherer *g, uint32_t block, const struct placed_count *item)
{
	struct pgo_count *count = &g->flow->blocks[block];

	if (item->a == item->b && item->a == g->cfg->blocks.items[block].address &&
	    g->placed->trace->counts_every_instruction)
		count->value -= PGO_MIN(count->value, item->count);
}

static void add_transfer(struct gatherer *g, const struct placed_count *item)
{
	struct transfer transfer = transfer_explain(g->cfg, item->a, item->b);
	/* A sampler sees interrupts, which come and go anywhere. */
	bool excused =
		has(g, TRACE_RUNS) && (item->a == TRACE_ELSEWHERE || item->b == TRACE_ELSEWHERE);

	note_activity(g, transfer.source, item->count);
	if (transfer.role == TRANSFER_UNSEEN) {
		if (transfer.source != PGO_NO_INDEX)
			discount_repeats(g, transfer.source, item);
		return;
	}
	if (!excused)
		judge(g, transfer.role != TRANSFER_STRAY);
	if (transfer.role == TRANSFER_STRAY)
		return;
	if (transfer.role != TRANSFER_EDGE && transfer.source != PGO_NO_INDEX)
		note_departure(g, transfer.source, item);
	if (transfer.role == TRANSFER_EXIT)
		return;

	struct block_notes *notes = &g->notes[transfer.target];

	g->traced->ran = true;
	if (transfer.role == TRANSFER_EDGE) {
		count_add(&g->flow->edges[transfer.edge], item->count);
		notes->inflow = pgo_add_sat(notes->inflow, item->count);
	} else if (transfer.role == TRANSFER_RETURN) {
		note_return(notes, item);
	} else {
		notes->arrivals = pgo_add_sat(notes->arrivals, item->count);
	}
}

/* Sorted by address, so a block's first instruction comes before its others. */
static void add_execution(struct gatherer *g, const struct placed_count *item, uint32_t *last_block)
{
	uint32_t block = cfg_block_at(g->cfg, item->a);

	if (block == PGO_NO_INDEX)
		return;

	bool at_start = item->a == g->cfg->blocks.items[block].address;

	note_activity(g, block, item->count);
	if (at_start)
		count_add(&g->flow->blocks[block], item->count);
	if (block != *last_block)
		judge(g, at_start);
	*last_block = block;
}

/*
 * Blocks that fall through one into the next form a chain. A run within a chain counts at its two
 * ends only, and a running sum spreads that over the blocks between.
 */
struct chain_link {
	uint32_t chain;
	uint64_t change; /* in the number of runs that fall through from this block */
};

static void add_run(struct gatherer *g, struct chain_link *links, const struct placed_count *item)
{
	uint32_t first = cfg_block_reached(g->cfg, item->a);
	uint32_t last = cfg_block_at(g->cfg, item->b);

	if (first == PGO_NO_INDEX && last == PGO_NO_INDEX)
		return;

	bool fits = first != PGO_NO_INDEX && last != PGO_NO_INDEX && item->a <= item->b &&
		    links[first].chain == links[last].chain;

	judge(g, fits);
	if (!fits)
		return;
	note_activity(g, first, item->count);
	if (item->a <= g->cfg->blocks.items[first].address)
		count_add(&g->flow->blocks[first], item->count);
	links[first].change += item->count;
	links[last].change -= item->count;
}

static void add_runs(struct gatherer *g)
{
	const struct cfg *cfg = g->cfg;
	const placed_counts *runs = &g->placed->counts[TRACE_RUNS];
	struct chain_link *links = memory_array(cfg->blocks.count, sizeof(*links));
	uint32_t chain = 0;
	uint64_t passing = 0;

	for (size_t i = 0; i < cfg->by_address.count; i++) {
		uint32_t block = cfg->by_address.items[i];

		links[block].chain = chain;
		chain += cfg->blocks.items[block].fall_edge == PGO_NO_INDEX;
	}
	for (size_t i = 0; i < runs->count; i++)
		add_run(g, links, &runs->items[i]);
	for (size_t i = 0; i < cfg->by_address.count; i++) {
		uint32_t index = cfg->by_address.items[i];
		const struct cfg_block *block = &cfg->blocks.items[index];

		passing += links[index].change;
		if (block->fall_edge == PGO_NO_INDEX)
			continue;
		count_add(&g->flow->edges[block->fall_edge], passing);
		count_add(&g->flow->blocks[cfg->edges.items[block->fall_edge].target], passing);
		/*
		 * After a call at the very end of a block, the next run starts in the next block.
		 */
		if (g->notes[index].return_address == cfg_block_end(block))
			count_add(&g->flow->edges[block->fall_edge], g->notes[index].returns);
	}
	free(links);
}

/* The block's first edge that is neither `other` nor for exceptions, or PGO_NO_INDEX. */
static uint32_t edge_besides(const struct cfg *cfg, const struct cfg_block *block, uint32_t other)
{
	for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++)
		if (e != other && !cfg->edges.items[e].exceptional)
			return e;
	return PGO_NO_INDEX;
}

static bool is_two_way(const struct cfg_block *block)
{
	return block->edge_count == 2 && !(block->flags & PGO_BLOCK_INDIRECT_BRANCH);
}

/* The edge that the conditional branch takes; PGO_NO_INDEX for a conditional tail call. */
static uint32_t taken_edge(const struct cfg *cfg, uint32_t index, uint64_t address)
{
	const struct cfg_block *block = &cfg->blocks.items[index];
	struct direct_branch branch;

	if (direct_branch_at(cfg->binary->file, address, &branch) && branch.conditional) {
		struct transfer transfer = transfer_explain(cfg, address, branch.target);

		return transfer.role == TRANSFER_EDGE ? transfer.edge : PGO_NO_INDEX;
	}
	return edge_besides(cfg, block, block->fall_edge);
}

static void add_outcome(struct gatherer *g, const struct placed_count *item, uint64_t last_address)
{
	uint32_t index = cfg_block_at(g->cfg, item->a);

	if (index == PGO_NO_INDEX)
		return;

	const struct cfg_block *block = &g->cfg->blocks.items[index];
	bool fits = is_two_way(block) || (block->edge_count == 1 && block->call_count);

	judge(g, fits);
	if (!fits)
		return;
	note_activity(g, index, item->count);
	/* They replace any edges that were recorded too. */
	if (!g->notes[index].decided) {
		for (uint32_t e = 0; e < block->edge_count; e++)
			g->flow->edges[block->first_edge + e] = pgo_known(0);
		g->traced->exits[index] = 0;
	}
	g->notes[index].decided = true;

	uint32_t taken = taken_edge(g->cfg, index, item->a);
	uint32_t other = edge_besides(g->cfg, block, taken);

	if (item->b && taken != PGO_NO_INDEX)
		count_add(&g->flow->edges[taken], item->count);
	else if (item->b)
		g->traced->exits[index] = pgo_add_sat(g->traced->exits[index], item->count);
	/* Where a block ends in two conditional branches, the first falls into the second. */
	else if (item->a == last_address && other != PGO_NO_INDEX)
		count_add(&g->flow->edges[other], item->count);
}

static void add_outcomes(struct gatherer *g)
{
	const placed_counts *outcomes = &g->placed->counts[TRACE_OUTCOMES];
	uint64_t last_address = 0;
	uint32_t last_block = PGO_NO_INDEX;

	for (size_t i = outcomes->count; i--;) {
		uint32_t block = cfg_block_at(g->cfg, outcomes->items[i].a);

		if (block != last_block)
			last_address = outcomes->items[i].a;
		last_block = block;
		add_outcome(g, &outcomes->items[i], last_address);
	}
}

static void settle_block_count(struct gatherer *g, uint32_t index)
{
	struct pgo_count *count = &g->flow->blocks[index];
	bool only_counts = !has(g, TRACE_TRANSFERS) && !has(g, TRACE_OUTCOMES);

	if (g->placed->trace->counts_every_instruction || has(g, TRACE_RUNS) || only_counts)
		count->known = true;
	else if (!count->known && g->cfg->blocks.items[index].catches)
		*count = pgo_known(pgo_add_sat(g->notes[index].arrivals, g->notes[index].inflow));
}

/* Falling through is no transfer, so most tracers only imply it. */
static void settle_fall_edge(struct gatherer *g, uint32_t index)
{
	const struct trace *trace = g->placed->trace;
	const struct cfg_block *block = &g->cfg->blocks.items[index];
	struct pgo_count *count = &g->flow->edges[block->fall_edge];

	if (has(g, TRACE_RUNS))
		return;
	if (trace->lists_fall_through) {
		/* BOLT's blocks are not ours: it may see no edge where we see the only one. */
		count->known =
			count->value || (trace->precision == TRACE_SAMPLED && is_two_way(block));
		return;
	}
	*count = (struct pgo_count){ 0 };
	if (g->notes[index].returns && !has(g, TRACE_EXECUTIONS)) {
		uint64_t gone = g->traced->exits[index];

		for (uint32_t e = 0; e < block->edge_count; e++)
			gone = pgo_add_sat(gone, g->flow->edges[block->first_edge + e].value);
		*count =
			pgo_known(g->notes[index].returns - PGO_MIN(gone, g->notes[index].returns));
	}
}

static void settle_edges(struct gatherer *g, uint32_t index)
{
	const struct cfg_block *block = &g->cfg->blocks.items[index];
	bool lists_jumps = has(g, TRACE_TRANSFERS) || g->placed->trace->counts_every_instruction;
	bool conditional = is_two_way(block) &&
			   !g->cfg->edges.items[block->first_edge].exceptional &&
			   !g->cfg->edges.items[block->first_edge + 1].exceptional;
	bool never_decided = conditional && !lists_jumps && has(g, TRACE_OUTCOMES);

	if (g->notes[index].decided)
		return;
	for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++) {
		struct pgo_count target = g->flow->blocks[g->cfg->edges.items[e].target];

		if (g->cfg->edges.items[e].exceptional)
			g->flow->edges[e] = (struct pgo_count){ 0, target.known && !target.value };
		else
			g->flow->edges[e].known = lists_jumps || never_decided;
	}
	if (block->fall_edge != PGO_NO_INDEX && !never_decided)
		settle_fall_edge(g, index);
}

/* Calls from outside and signals may go unrecorded, so arrivals are only a lower bound. */
static void settle_entry(struct gatherer *g, uint32_t function)
{
	uint32_t start = g->cfg->functions.items[function].start_block;
	const struct cfg_block *block = &g->cfg->blocks.items[start];
	const struct block_notes *notes = &g->notes[start];
	uint64_t out = g->traced->exits[start];

	if (g->flow->blocks[start].known || !has(g, TRACE_TRANSFERS))
		return;
	for (uint32_t e = 0; e < block->edge_count; e++)
		out = pgo_add_sat(out, g->flow->edges[block->first_edge + e].value);

	uint64_t entries = PGO_MAX(notes->arrivals, out - PGO_MIN(out, notes->inflow));
	bool complete = entries == notes->arrivals || g->placed->trace->lists_fall_through;

	if (entries ? complete : !g->active[function])
		g->flow->entries[function] = pgo_known(entries);
}

/* A function that BOLT cannot instrument is still called from those that it can. */
static bool is_covered(const struct gatherer *g, uint32_t function)
{
	uint32_t start = g->cfg->functions.items[function].start_block;

	return !g->placed->trace->partial || g->active[function] ||
	       (g->notes[start].arrivals && !g->cfg->blocks.items[start].edge_count);
}

static void add_counts(struct gatherer *g)
{
	const placed_counts *executions = &g->placed->counts[TRACE_EXECUTIONS];
	const placed_counts *transfers = &g->placed->counts[TRACE_TRANSFERS];
	uint32_t last_block = PGO_NO_INDEX;

	for (size_t i = 0; i < executions->count; i++)
		add_execution(g, &executions->items[i], &last_block);
	for (size_t i = 0; i < transfers->count; i++)
		add_transfer(g, &transfers->items[i]);
	if (has(g, TRACE_RUNS))
		add_runs(g);
	add_outcomes(g);
}

struct trace_counts trace_counts_gather(const struct cfg *cfg, const struct placed_trace *placed)
{
	size_t blocks = cfg->blocks.count, functions = cfg->functions.count;
	struct trace_counts traced = { .exits = memory_array(blocks, sizeof(uint64_t)),
				       .departed = memory_array(blocks, sizeof(bool)),
				       .covered = memory_array(functions, sizeof(bool)) };
	struct gatherer g = { .cfg = cfg,
			      .placed = placed,
			      .traced = &traced,
			      .flow = &traced.flow,
			      .notes = memory_array(blocks, sizeof(*g.notes)),
			      .active = memory_array(functions, sizeof(*g.active)) };

	flow_init(&traced.flow, cfg);
	add_counts(&g);
	for (size_t i = 0; i < cfg->by_address.count; i++)
		settle_block_count(&g, cfg->by_address.items[i]);
	for (size_t i = 0; i < cfg->by_address.count; i++)
		settle_edges(&g, cfg->by_address.items[i]);
	for (uint32_t i = 0; i < functions; i++) {
		settle_entry(&g, i);
		traced.covered[i] = is_covered(&g, i);
	}
	free(g.notes);
	free(g.active);
	return traced;
}

void trace_counts_deinit(struct trace_counts *traced)
{
	flow_deinit(&traced->flow);
	free(traced->exits);
	free(traced->departed);
	free(traced->covered);
}
