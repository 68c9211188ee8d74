/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Rules on probabilities and frequencies, with the slack that real compilers need. */
#include <math.h>

#include "codec/record.h"
#include "rules/checker.h"
#include "rules/loop_nest.h"
#include "rules/repair.h"

enum {
	/* LLVM scales an endless loop by 4096, which leaves its header off by 1/4096. */
	RELATIVE_SLACK = 256,
	/* An edge of probability 0 still passes about 2^-31 of the flow. */
	SLACK_OF_HOTTEST = 1 << 20
};

static bool is_sound_sum(const struct pgo_checker *checker, const struct pgo_block *block,
			 uint64_t sum)
{
	uint16_t machine = checker->obj->target.machine;

	/* Each probability is rounded on its own. 32-bit ARM's if-conversion keeps no sum. */
	if (machine == EM_ARM)
		return true;
	if (pgo_repair_falls_short(block, sum))
		return pgo_repair_may_leave(checker->graph.record, block, machine);
	return sum <= PGO_PROBABILITY_ONE + pgo_repair_rounding(block);
}

/* Checks the sums, and shares each block's frequency out among its successors. */
static void spread_flow(struct pgo_checker *checker)
{
	const struct pgo_record *record = checker->graph.record;
	bool sound = true;

	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];
		uint32_t end = block->first_edge + block->edge_count;
		uint64_t sum = 0;

		if (!block->edge_count)
			continue;
		for (uint32_t e = block->first_edge; e < end; e++)
			sum += record->edges[e].probability;
		if (sound && !is_sound_sum(checker, block, sum))
			sound = pgo_checker_raise(checker, PGO_TAG_PROBABILITY_SUM,
						  "the probabilities of block %u add up to %.8g%%",
						  block->id,
						  100.0 * (double)sum / PGO_PROBABILITY_ONE);

		double unit = (double)block->frequency / (double)(sum ? sum : block->edge_count);

		for (uint32_t e = block->first_edge; e < end; e++) {
			struct pgo_block_flow *to =
				&checker->flows.items[checker->graph.targets.items[e]];

			to->inflow += sum ? unit * record->edges[e].probability : unit;
			to->predecessors++;
		}
	}
}

static void mark_reached(struct pgo_checker *checker)
{
	struct pgo_block_flow *flows = checker->flows.items;

	flows[0].reached = true;
	flows[0].next = PGO_NO_INDEX;
	for (uint32_t pending = 0; pending != PGO_NO_INDEX;) {
		const struct pgo_block *block = &checker->graph.record->blocks[pending];

		pending = flows[pending].next;
		for (uint32_t e = 0; e < block->edge_count; e++) {
			uint32_t to = checker->graph.targets.items[block->first_edge + e];

			if (!flows[to].reached) {
				flows[to].reached = true;
				flows[to].next = pending;
				pending = to;
			}
		}
	}
}

static bool check_reach(struct pgo_checker *checker)
{
	const struct pgo_record *record = checker->graph.record;

	mark_reached(checker);
	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];
		bool reached = checker->flows.items[i].reached;

		if (reached != (block->frequency != 0))
			return pgo_checker_raise(
				checker, PGO_TAG_FLOW_IMBALANCE, "block %u %s", block->id,
				reached ? "can be reached, but has no frequency"
					: "has a frequency, but cannot be reached");
	}
	return true;
}

/* The first block whose frequency is not its inflow, or 0. */
static uint32_t find_imbalance(const struct pgo_checker *checker)
{
	const struct pgo_record *record = checker->graph.record;
	uint64_t hottest = 0;

	for (uint32_t i = 0; i < record->block_count; i++)
		hottest = PGO_MAX(hottest, record->blocks[i].frequency);

	double least_slack = (double)hottest / SLACK_OF_HOTTEST + 1;

	for (uint32_t i = 1; i < record->block_count; i++) {
		const struct pgo_block_flow *flow = &checker->flows.items[i];
		double frequency = (double)record->blocks[i].frequency;
		double slack = PGO_MAX(flow->inflow, frequency) / RELATIVE_SLACK + least_slack +
			       flow->predecessors;

		if (fabs(flow->inflow - frequency) > slack)
			return i;
	}
	return 0;
}

static void check_balance(struct pgo_checker *checker)
{
	const struct pgo_record *record = checker->graph.record;
	uint32_t index = find_imbalance(checker);
	struct pgo_loop_nest nest;

	if (!index)
		return;
	/* LLVM only approximates the frequencies of a loop that has several ways in. */
	if (!pgo_loop_nest_init(&nest, &checker->graph)) {
		checker->failed = true;
	} else if (!nest.irreducible) {
		double entry = (double)record->blocks[0].frequency;

		pgo_checker_raise(checker, PGO_TAG_FLOW_IMBALANCE,
				  "block %u runs %.4g times for each entry, but its predecessors "
				  "lead to it %.4g times",
				  record->blocks[index].id,
				  (double)record->blocks[index].frequency / entry,
				  checker->flows.items[index].inflow / entry);
	}
	pgo_loop_nest_deinit(&nest);
}

void pgo_checker_check_numbers(struct pgo_checker *checker)
{
	const struct pgo_record *record = checker->graph.record;

	if (!pgo_record_has(record, PGO_FEATURE_PROBABILITIES))
		return;
	spread_flow(checker);
	/* GCC patches its counts up as it transforms the code, and never solves them again. */
	if (record->from_gcc)
		return;
	if (pgo_record_has(record, PGO_FEATURE_FREQUENCIES) && check_reach(checker))
		check_balance(checker);
}
