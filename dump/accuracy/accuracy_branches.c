/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The metrics that compare branch probabilities. */
#include <math.h>

#include "accuracy/accuracy_parts.h"
#include "support/memory.h"

enum {
	/* The end of a block is searched this far back for an instruction with a line. */
	BRANCH_BYTES = 16
};

/* The map rounds each probability to a multiple of 2^-31, so closer ones are a tie. */
static const double rounding = 1.5 / PGO_PROBABILITY_ONE;

struct sums {
	double error; /* unweighted */
	double agreeing, hits, possible_hits, noise;
};

static const struct source_row *locate(struct source_map *source, const struct cfg_block *block)
{
	uint64_t end = cfg_block_end(block);
	uint64_t start = end - PGO_MIN(block->size, (uint32_t)BRANCH_BYTES);
	const struct source_row *last = source_row_at(source, end - 1), *row = last;

	while (row && !row->position.line && row->start > start)
		row = source_row_at(source, row->start - 1);
	return row && row->position.line ? row : last;
}

/* Successors that tie for likeliest share the credit. */
static void score_direction(const struct accuracy *accuracy, const struct branch_score *branch,
			    struct sums *sums)
{
	const struct cfg_block *block = &accuracy->cfg->blocks.items[branch->block];
	const struct cfg_edge *edges = accuracy->cfg->edges.items;
	const struct pgo_count *counts = accuracy->observed->flow.edges;
	uint32_t end = block->first_edge + block->edge_count;
	uint64_t most = 0;
	double ties = 0, right = 0, hits = 0;

	for (uint32_t e = block->first_edge; e < end; e++)
		most = PGO_MAX(most, counts[e].value);
	for (uint32_t e = block->first_edge; e < end; e++) {
		if (edges[e].probability < edges[branch->likeliest_edge].probability - rounding)
			continue;
		ties++;
		right += counts[e].value == most;
		hits += (double)counts[e].value;
	}
	sums->agreeing += branch->executions * right / ties;
	sums->hits += hits / ties;
	sums->possible_hits += (double)most;
}

static struct branch_score score_branch(const struct accuracy *accuracy, uint32_t index,
					double executions, struct sums *sums)
{
	const struct cfg_block *block = &accuracy->cfg->blocks.items[index];
	const struct cfg_edge *edges = accuracy->cfg->edges.items;
	struct branch_score branch = { .block = index,
				       .likeliest_edge = block->first_edge,
				       .executions = executions,
				       .source = locate(accuracy->source, block) };
	double error = 0, furthest = -1;

	for (uint32_t e = block->first_edge; e < block->first_edge + block->edge_count; e++) {
		double count = (double)accuracy->observed->flow.edges[e].value;
		double predicted = edges[e].probability, actual = count / executions;
		double off = fabs(predicted - actual);

		error += off / 2;
		sums->noise += mean_sampling_error(count, actual) / 2;
		if (predicted > edges[branch.likeliest_edge].probability)
			branch.likeliest_edge = e;
		/* Both ways of a plain branch are equally far off; show the likelier. */
		if (off > furthest + rounding ||
		    (off > furthest - rounding && predicted > branch.predicted)) {
			furthest = off;
			branch.edge = e;
			branch.predicted = predicted;
			branch.actual = actual;
		}
	}
	error = error > 2 * rounding ? error : 0;
	branch.misplaced = error * executions;
	sums->error += error;
	score_direction(accuracy, &branch, sums);
	return branch;
}

static int by_misplaced(const void *left, const void *right)
{
	const struct branch_score *a = left, *b = right;

	return a->misplaced != b->misplaced ? PGO_COMPARE(b->misplaced, a->misplaced)
					    : PGO_COMPARE(a->block, b->block);
}

void accuracy_score_branches(struct accuracy *accuracy)
{
	struct sums sums = { 0 };

	for (uint32_t i = 0; i < accuracy->cfg->blocks.count; i++) {
		const struct cfg_block *block = &accuracy->cfg->blocks.items[i];
		struct function_score *function = &accuracy->functions[block->function];
		struct pgo_count executions = flow_out_of(&accuracy->observed->flow, block);

		if (block->edge_count < 2 || !function->scored || !executions.value)
			continue;

		struct branch_score branch =
			score_branch(accuracy, i, (double)executions.value, &sums);

		vec_push(&accuracy->branches, branch);
		accuracy->wrong_branches += branch.misplaced > 0;
		function->branch_executions += branch.executions;
		function->misplaced += branch.misplaced;
		accuracy->branch_executions += branch.executions;
		accuracy->misplaced += branch.misplaced;
	}
	pgo_vec_sort(&accuracy->branches, by_misplaced);

	double *metrics = accuracy->metrics, executions = accuracy->branch_executions;

	metrics[METRIC_PROBABILITY_ERROR] = accuracy->misplaced / executions;
	metrics[METRIC_PROBABILITY_ERROR_UNWEIGHTED] =
		sums.error / (double)accuracy->branches.count;
	metrics[METRIC_DIRECTION_AGREEMENT] = sums.agreeing / executions;
	metrics[METRIC_HIT_RATE] = sums.hits / executions;
	metrics[METRIC_HIT_RATE_LIMIT] = sums.possible_hits / executions;
	if (accuracy->observed->sampled)
		accuracy->noise_floor[METRIC_PROBABILITY_ERROR] = sums.noise / executions;
}
