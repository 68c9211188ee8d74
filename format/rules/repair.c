/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Without its back edges the graph has no cycle, so one pass carries flow from any block to the
 * exits and back edges. That leaves a small Markov chain between the entry and the loop headers.
 * Its states are removed one by one, using sums only, as a difference would lose the tiny chances
 * on which a loop's count depends.
 */
#include "rules/repair.h"

#include <pgometa/inventory.h>

#include "base/fail.h"
#include "codec/record.h"
#include "elf/object.h"
#include "elf/reader.h"
#include "rules/loop_nest.h"

enum {
	/* Version 2 (clang 19) does not mark calls. */
	FIRST_VERSION_WITH_CALL_SITES = 3,
	/* As LLVM has them: an endless loop's rounds, and the hottest block's frequency. */
	ENDLESS_ROUNDS = 4096,
	HOTTEST_FREQUENCY_BITS = 54
};

bool pgo_repair_may_leave(const struct pgo_record *record, const struct pgo_block *block,
			  uint16_t machine)
{
	if (block->flags & PGO_BLOCK_RETURN)
		return true;
	/* When a jump follows such a call, as in a split function, the block has no return flag. */
	return (machine == EM_X86_64 || machine == EM_386) &&
	       (block->call_count ||
		(record->version < FIRST_VERSION_WITH_CALL_SITES && record->range_count > 1));
}

static uint64_t sum_of(const struct pgo_record *record, const struct pgo_block *block)
{
	uint64_t sum = 0;

	for (uint32_t e = 0; e < block->edge_count; e++)
		sum += record->edges[block->first_edge + e].probability;
	return sum;
}

bool pgo_repair_is_needed(const struct pgo_record *record, uint16_t machine)
{
	bool found = false;

	/* 32-bit ARM's if-conversion keeps no sum, and GCC's counts need no solving. */
	if (machine == EM_ARM || record->from_gcc || !record->entry_count.value ||
	    !pgo_record_has_counts(record))
		return false;
	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];

		if (!block->edge_count || !pgo_repair_falls_short(block, sum_of(record, block)))
			continue;
		if (!pgo_repair_may_leave(record, block, machine))
			return false;
		found = true;
	}
	return found;
}

struct solver {
	const struct pgo_graph *graph;
	const struct pgo_loop_nest *nest;
	uint32_t starts[PGO_MAX_REPAIRED_LOOPS + 1]; /* the states' blocks; the entry is first */
	uint32_t states;
	uint32_t *state_of; /* for each block; 0 unless it is a header */
	double *flow;	    /* for each block */
	/* A row for each state: its chance to go to each. No edge enters 0, which means leaving. */
	double *chances;
};

static double *row_of(const struct solver *s, uint32_t state)
{
	return &s->chances[(size_t)state * s->states];
}

/* Carries s->flow along the forward edges. What returns or leads back is added to `row`. */
static void spread(const struct solver *s, double *row)
{
	const struct pgo_record *record = s->graph->record;

	for (uint32_t i = 0; i < s->nest->reached; i++) {
		uint32_t from = s->nest->order[i];
		const struct pgo_block *block = &record->blocks[from];
		uint64_t sum = sum_of(record, block);
		uint64_t whole = pgo_repair_falls_short(block, sum) ? PGO_PROBABILITY_ONE : sum;
		double unit = s->flow[from] / (double)whole;

		row[0] += unit * (double)(whole - sum);
		for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count;
		     e++) {
			uint32_t to = s->graph->targets.items[e];
			/* As in LLVM, no edge is quite impossible. */
			double flow = unit * PGO_MAX(record->edges[e].probability, 1);

			if (pgo_loop_nest_leads_back(s->nest, from, to))
				row[s->state_of[to]] += flow;
			else
				s->flow[to] += flow;
		}
	}
}

/* The chance that a state goes to none of those from itself on, once the later are removed. */
static double chance_to_move(const struct solver *s, uint32_t state)
{
	double chance = 0;

	for (uint32_t to = 0; to < state; to++)
		chance += row_of(s, state)[to];
	return chance > 0 ? chance : 1.0 / ENDLESS_ROUNDS;
}

static void remove_state(const struct solver *s, uint32_t state)
{
	const double *onward = row_of(s, state);
	double chance = chance_to_move(s, state);

	for (uint32_t from = 0; from < state; from++) {
		double *row = row_of(s, from), through = row[state] / chance;

		for (uint32_t to = 0; to < state; to++)
			row[to] += through * onward[to];
	}
}

static void find_flow(const struct solver *s)
{
	size_t flow_size = s->graph->record->block_count * sizeof(*s->flow);
	double unused[PGO_MAX_REPAIRED_LOOPS + 1] = { 0 };

	for (uint32_t state = 0; state < s->states; state++) {
		s->flow[s->starts[state]] = 1;
		spread(s, row_of(s, state));
		memset(s->flow, 0, flow_size);
	}
	for (uint32_t state = s->states; state-- > 1;)
		remove_state(s, state);
	s->flow[0] = 1;
	for (uint32_t state = 1; state < s->states; state++) {
		double inflow = 0;

		for (uint32_t from = 0; from < state; from++)
			inflow += s->flow[s->starts[from]] * row_of(s, from)[state];
		s->flow[s->starts[state]] = inflow / chance_to_move(s, state);
	}
	spread(s, unused);
}

static void set_frequencies(const struct solver *s, struct pgo_block *blocks)
{
	const double top = (double)((uint64_t)1 << HOTTEST_FREQUENCY_BITS);
	double hottest = 1;

	for (uint32_t i = 0; i < s->nest->reached; i++) {
		double flow = s->flow[s->nest->order[i]];

		/* The entry's frequency would vanish beside it. */
		if (!(flow < top))
			return;
		hottest = PGO_MAX(hottest, flow);
	}
	for (uint32_t i = 0; i < s->nest->reached; i++) {
		uint32_t block = s->nest->order[i];

		blocks[block].frequency = (uint64_t)PGO_MAX(s->flow[block] / hottest * top, 1);
	}
}

/* False if there are too many, or one is the entry. */
static bool number_states(struct solver *s)
{
	s->states = 1;
	for (uint32_t i = 0; i < s->nest->reached; i++) {
		uint32_t block = s->nest->order[i];

		if (!s->nest->blocks[block].is_header)
			continue;
		if (!block || s->states > PGO_MAX_REPAIRED_LOOPS)
			return false;
		s->state_of[block] = s->states;
		s->starts[s->states++] = block;
	}
	return true;
}

static bool solve(const struct pgo_graph *graph, const struct pgo_loop_nest *nest,
		  struct pgo_block *blocks)
{
	size_t count = graph->record->block_count;
	struct solver s = { graph, nest, .state_of = calloc(count, sizeof(*s.state_of)),
			    .flow = calloc(count, sizeof(*s.flow)) };
	bool ok = s.state_of && s.flow;

	if (ok && number_states(&s)) {
		s.chances = calloc((size_t)s.states * s.states, sizeof(*s.chances));
		ok = s.chances;
	}
	if (s.chances) {
		find_flow(&s);
		set_frequencies(&s, blocks);
	}
	free(s.chances);
	free(s.flow);
	free(s.state_of);
	return ok;
}

bool pgo_repair_solve(const struct pgo_record *record, struct pgo_block *blocks)
{
	struct pgo_graph graph = { 0 };
	struct pgo_loop_nest nest = { 0 };
	bool ok = pgo_graph_build(&graph, record);

	if (ok && pgo_graph_is_closed(&graph))
		ok = pgo_loop_nest_init(&nest, &graph) && solve(&graph, &nest, blocks);
	pgo_loop_nest_deinit(&nest);
	pgo_graph_deinit(&graph);
	return ok;
}

const struct pgo_record *pgo_function_record(struct pgo_reader *reader,
					     const struct pgo_function *function,
					     struct pgo_error *err)
{
	const struct pgo_record *record =
		pgo_reader_at(reader, function->map, function->offset, err);

	if (!record || function->count_quality == PGO_QUALITY_STORED ||
	    !pgo_repair_is_needed(record, pgo_reader_object(reader)->target.machine) ||
	    pgo_repair_solve(record, pgo_reader_blocks(reader)))
		return record;
	pgo_fail_nomem(err);
	return NULL;
}
