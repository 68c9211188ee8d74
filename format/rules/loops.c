/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/loops.h"

#include <inttypes.h>

#include "codec/record.h"

enum {
	/* A function has a loop worth the name if some block runs this often for each entry. */
	LOOP_ROUNDS = 4,
	/* LLVM scales a loop whose exits have probability 0 by 2^31, and an endless one by 4096. */
	RUNAWAY_ROUNDS = 1 << 20,
	/* The blocks within this factor of the hottest are taken as the loop. */
	LOOP_SPREAD = 1 << 16,
	/* The least numerator that says an edge is really taken. */
	REAL_PROBABILITY = 2
};

/* Shares of a function's entries. One that as good as never returns is meant to end so. */
static const double least_leak = 0.1, least_return = 0.001;

struct pgo_loop_suspect {
	enum pgo_tag tag;
	const char *name;
	struct pgo_range entry;
	uint32_t block; /* its ID */
	uint64_t entry_count, max_count;
	double leak;
};

static const struct pgo_block *hottest_block(const struct pgo_record *record)
{
	const struct pgo_block *hottest = record->blocks;

	for (uint32_t i = 1; i < record->block_count; i++)
		if (record->blocks[i].frequency > hottest->frequency)
			hottest = &record->blocks[i];
	return hottest;
}

/* A loop that truly ran a million times has an exit of probability one in a million. */
static bool has_way_out(const struct pgo_graph *graph, uint64_t hottest)
{
	const struct pgo_record *record = graph->record;
	uint64_t least = hottest / LOOP_SPREAD;

	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];

		for (uint32_t e = 0; block->frequency >= least && e < block->edge_count; e++) {
			uint32_t target = graph->targets.items[block->first_edge + e];

			if (target != PGO_NO_INDEX && record->blocks[target].frequency < least &&
			    record->edges[block->first_edge + e].probability >= REAL_PROBABILITY)
				return true;
		}
	}
	return false;
}

/* Fills in suspect->leak and ->block if much of the flow ends in blocks that cannot return. */
static bool find_leak(const struct pgo_record *record, struct pgo_loop_suspect *suspect)
{
	double entry = (double)record->blocks[0].frequency, leaked = 0;
	uint64_t most = 0;

	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];

		if (block->edge_count || (block->flags & PGO_BLOCK_RETURN))
			continue;
		leaked += (double)block->frequency;
		if (block->frequency > most) {
			most = block->frequency;
			suspect->block = block->id;
		}
	}
	suspect->leak = leaked / entry;
	return suspect->leak > least_leak && suspect->leak < 1 - least_return;
}

bool pgo_loops_observe(struct pgo_loop_suspects *suspects, struct pgo_checker *checker,
		       const struct pgo_record *record, uint64_t max_count)
{
	uint64_t entries = record->entry_count.value, rounds = entries ? max_count / entries : 0;
	struct pgo_loop_suspect suspect = { .tag = PGO_TAG_RUNAWAY_COUNT,
					    .name = record->name,
					    .entry = record->ranges[0],
					    .entry_count = entries,
					    .max_count = max_count };

	if (!pgo_record_has(record, PGO_FEATURE_PROBABILITIES))
		rounds = 0;
	if (rounds >= RUNAWAY_ROUNDS) {
		const struct pgo_block *hottest = hottest_block(record);

		if (!pgo_graph_build(&checker->graph, record))
			return false;
		suspect.block = hottest->id;
		if (!has_way_out(&checker->graph, hottest->frequency))
			return pgo_vec_push(&suspects->list, suspect);
	}
	suspects->hottest_other = PGO_MAX(suspects->hottest_other, max_count);
	suspect.tag = PGO_TAG_NORETURN_LEAK;
	return rounds < LOOP_ROUNDS || !find_leak(record, &suspect) ||
	       pgo_vec_push(&suspects->list, suspect);
}

/* A runaway raises the threshold above all else, so what is near the hottest other counts too. */
static bool is_hot(const struct pgo_loop_suspects *suspects, const struct pgo_checker *checker,
		   uint64_t count)
{
	struct pgo_count threshold = checker->inventory->summary.hot_threshold;

	return threshold.known && count >= PGO_MIN(threshold.value, suspects->hottest_other / 2);
}

void pgo_loops_judge(struct pgo_loop_suspects *suspects, struct pgo_checker *checker)
{
	for (size_t i = 0; i < suspects->list.count; i++) {
		const struct pgo_loop_suspect *suspect = &suspects->list.items[i];
		/* All that a finding needs of the record, which is gone by now. */
		struct pgo_record record = { .name = suspect->name, .ranges = &suspect->entry };

		checker->graph.record = &record;
		if (suspect->tag == PGO_TAG_NORETURN_LEAK) {
			if (is_hot(suspects, checker, suspect->max_count))
				pgo_checker_raise(checker, suspect->tag,
						  "%.0f%% of its entries end in blocks that cannot "
						  "return, chiefly block %u",
						  100 * suspect->leak, suspect->block);
		} else if (suspect->max_count > suspects->hottest_other) {
			pgo_checker_raise(
				checker, suspect->tag,
				"its loop seems to have no way out: block %u has count %" PRIu64
				" against an entry count of %" PRIu64,
				suspect->block, suspect->max_count, suspect->entry_count);
		}
		checker->graph.record = NULL;
	}
	pgo_vec_deinit(&suspects->list);
}
