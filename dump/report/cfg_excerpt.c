/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/cfg_excerpt.h"

#include <math.h>

#include "binary/hot_part.h"
#include "codec/record.h"
#include "support/memory.h"

/* From these factors on, a count is off, and far off. */
static const double off_factor = 1.5, far_off_factor = 4;
/* Less likely edges are not followed through the blocks that are left out. */
static const double likely_detour = 0.05;
/* The integer weight of a block that is all of its function. */
static const double whole_weight = 1e15;

enum {
	KEPT_BRANCHES = 3
};

struct excerpt_builder {
	const struct report_data *report;
	const struct ranked_function *ranked;
	const struct pgo_record *record;
	struct pgo_graph graph;
	uint32_t first_block; /* in the program, or PGO_NO_INDEX if no trace covers it */
	double *weights;      /* for each of the record's blocks */
	double top_weight;
	uint32_t *rows; /* for each, its place in the excerpt or PGO_NO_INDEX */
	struct cfg_excerpt excerpt;
};

static struct pgo_count true_count(const struct excerpt_builder *s, uint32_t index)
{
	if (s->first_block == PGO_NO_INDEX)
		return (struct pgo_count){ 0 };
	return s->report->accuracy->observed->flow.blocks[s->first_block + index];
}

static void weigh_blocks(struct excerpt_builder *s)
{
	const struct pgo_record *record = s->record;
	double frequencies = 0, counts = 0;

	for (uint32_t i = 0; i < record->block_count; i++) {
		frequencies += (double)record->blocks[i].frequency;
		counts += (double)true_count(s, i).value;
	}
	for (uint32_t i = 0; i < record->block_count; i++) {
		double weight = fmax(0, (double)record->blocks[i].frequency / frequencies);

		weight = fmax(weight, (double)true_count(s, i).value / counts);
		s->weights[i] = weight;
		s->top_weight = fmax(s->top_weight, weight);
	}
}

static weighted_list list_blocks(const struct excerpt_builder *s, const bool *among)
{
	weighted_list blocks = { 0 };

	for (uint32_t i = 0; i < s->record->block_count; i++)
		if (!among || among[i])
			vec_push(&blocks,
				 (struct weighted){ (uint64_t)(s->weights[i] * whole_weight), i });
	return blocks;
}

/* Marks the function's worst branches, and the successor on which each is furthest off. */
static void mark_worst_branches(struct excerpt_builder *s, bool *marks)
{
	const struct accuracy *accuracy = s->report->accuracy;

	if (s->first_block == PGO_NO_INDEX)
		return;
	for (size_t i = 0, found = 0; i < accuracy->wrong_branches && found < KEPT_BRANCHES; i++) {
		const struct branch_score *branch = &accuracy->branches.items[i];
		const struct cfg_edge *edge = &accuracy->cfg->edges.items[branch->edge];
		uint32_t target = edge->listed == PGO_NO_INDEX ? edge->target : edge->listed;

		if (branch->block - s->first_block >= s->record->block_count)
			continue;
		if (!found++)
			s->excerpt.worst_branch = branch;
		marks[branch->block - s->first_block] = true;
		marks[target - s->first_block] = true;
	}
}

/* The paths that join the heavy blocks can be long, and give way if there are too many blocks. */
static void choose_blocks(struct excerpt_builder *s)
{
	uint32_t count = s->record->block_count, room = MAX_EXCERPT_BLOCKS;
	weighted_list blocks = list_blocks(s, NULL);
	bool *candidates = hot_part_heavy_blocks(&s->graph, &blocks, (struct pgo_count){ 0 });
	bool *chosen = memory_array(count, sizeof(*chosen));

	chosen[0] = true;
	mark_worst_branches(s, chosen);
	for (uint32_t i = 0; i < count; i++) {
		candidates[i] &= !chosen[i];
		room -= chosen[i];
	}
	blocks = list_blocks(s, candidates);
	hot_part_keep(&blocks, pgo_known(room));
	for (size_t i = 0; i < blocks.count; i++)
		chosen[blocks.items[i].index] = true;
	for (uint32_t i = 0, row = 0; i < count; i++)
		s->rows[i] = chosen[i] ? row++ : PGO_NO_INDEX;
	if (s->excerpt.worst_branch)
		s->excerpt.worst_row = s->rows[s->excerpt.worst_branch->block - s->first_block];
	pgo_vec_deinit(&blocks);
	free(candidates);
	free(chosen);
}

static double shown_share(const struct excerpt_builder *s)
{
	bool ran = s->first_block != PGO_NO_INDEX && s->ranked->score->actual > 0;
	double total = 0, shown = 0;

	for (uint32_t i = 0; i < s->record->block_count; i++) {
		double count =
			(double)(ran ? true_count(s, i).value : s->record->blocks[i].frequency);

		total += count;
		shown += s->rows[i] == PGO_NO_INDEX ? 0 : count;
	}
	return shown / total;
}

static const struct source_row *locate(const struct excerpt_builder *s,
				       const struct pgo_block *block)
{
	struct source_map *source = s->report->source;
	const struct source_row *found = NULL;

	if (!source)
		return NULL;

	uint64_t start = source_address(source, s->record->ranges[block->range].section,
					pgo_block_address(s->record, block));
	uint64_t end = start + block->size;

	/* A block goes by its first line, and a branch by its last. */
	SOURCE_FOR_EACH_ROW(row, source, start, end)
	{
		if (row->position.file && row->position.line && (!found || block->edge_count > 1))
			found = row;
	}
	return found;
}

static void judge(const struct excerpt_builder *s, uint32_t index, struct excerpt_block *block)
{
	const struct accuracy *accuracy = s->report->accuracy;

	block->expected = NAN;
	if (!block->true_count.known)
		return;

	double estimate = accuracy->cfg->blocks.items[s->first_block + index].estimate;
	double actual = (double)block->true_count.value;
	double expected = isnan(accuracy->usual_ratio) ? 0 : estimate / accuracy->usual_ratio;
	double ratio = expected / actual;

	block->expected = expected;
	block->deviation = DEVIATION_NONE;
	if (fabs(expected - actual) < 1)
		return;
	if (ratio > off_factor)
		block->deviation = ratio < far_off_factor ? DEVIATION_OVER : DEVIATION_FAR_OVER;
	else if (ratio < 1 / off_factor)
		block->deviation =
			ratio > 1 / far_off_factor ? DEVIATION_UNDER : DEVIATION_FAR_UNDER;
}

static double true_probability(const struct excerpt_builder *s, uint32_t source, uint32_t target)
{
	if (s->first_block == PGO_NO_INDEX)
		return NAN;

	const struct cfg *cfg = s->report->accuracy->cfg;
	const struct flow *flow = &s->report->accuracy->observed->flow;
	const struct cfg_block *block = &cfg->blocks.items[s->first_block + source];
	struct pgo_count executions = flow_out_of(flow, block);

	for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++)
		if (executions.known && cfg->edges.items[i].listed == s->first_block + target)
			return (double)flow->edges[i].value / (double)executions.value;
	return NAN;
}

static int likeliest_first(const void *left, const void *right)
{
	const struct excerpt_edge *a = left, *b = right;

	return a->probability != b->probability ? PGO_COMPARE(b->probability, a->probability)
						: PGO_COMPARE(a->target, b->target);
}

static void add_edges(struct excerpt_builder *s, uint32_t index, struct excerpt_block *shown)
{
	const struct pgo_block *block = &s->record->blocks[index];
	struct excerpt_edge *by_row[MAX_EXCERPT_BLOCKS] = { 0 };

	vec_reserve(&s->excerpt.edges, MAX_EXCERPT_BLOCKS);

	struct excerpt_edge *edges = s->excerpt.edges.items + s->excerpt.edges.count;

	for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++) {
		double probability = (double)s->record->edges[i].probability / PGO_PROBABILITY_ONE;
		uint32_t target = s->graph.targets.items[i];
		uint32_t row = target == PGO_NO_INDEX ? target : s->rows[target];

		if (row == PGO_NO_INDEX) {
			shown->hidden_edges++;
			shown->hidden_probability += probability;
			continue;
		}
		if (!by_row[row]) {
			by_row[row] = &edges[shown->edge_count++];
			*by_row[row] = (struct excerpt_edge){ s->rows[index], row, 0,
							      true_probability(s, index, target) };
		}
		by_row[row]->probability += probability;
		by_row[row]->weight =
			fmin(1, by_row[row]->probability * s->weights[index] / s->top_weight);
	}
	pgo_sort(edges, shown->edge_count, sizeof(*edges), likeliest_first);
	s->excerpt.edges.count += shown->edge_count;
}

/* The row nearest to the block by likely edges through hidden blocks, or PGO_NO_INDEX. */
static uint32_t find_detour(const struct excerpt_builder *s, uint32_t index)
{
	bool *seen = memory_array(s->record->block_count, sizeof(*seen));
	PGO_VEC(uint32_t) queue = { 0 };
	uint32_t found = PGO_NO_INDEX;

	vec_push(&queue, index);
	for (size_t next = 0; next < queue.count && found == PGO_NO_INDEX; next++) {
		const struct pgo_block *block = &s->record->blocks[queue.items[next]];

		for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count;
		     i++) {
			uint32_t target = s->graph.targets.items[i];

			if (target == PGO_NO_INDEX || seen[target] ||
			    s->record->edges[i].probability < likely_detour * PGO_PROBABILITY_ONE)
				continue;
			seen[target] = true;
			if (s->rows[target] == PGO_NO_INDEX)
				vec_push(&queue, target);
			else if (next)
				found = s->rows[target];
		}
	}
	pgo_vec_deinit(&queue);
	free(seen);
	return found;
}

static void add_block(struct excerpt_builder *s, uint32_t index)
{
	const struct pgo_block *block = &s->record->blocks[index];
	struct excerpt_block shown = {
		.id = block->id,
		.flags = block->flags,
		.count = pgo_function_block_count(s->ranked->function, s->record, block),
		.true_count = true_count(s, index),
		.first_edge = (uint32_t)s->excerpt.edges.count,
		.source = locate(s, block),
	};

	shown.heat = heat_of(&s->report->heat.summary,
			     s->report->heat.traced
				     ? shown.true_count
				     : heat_trusted_count(s->ranked->function, shown.count));
	judge(s, index, &shown);
	add_edges(s, index, &shown);

	uint32_t detour = find_detour(s, index);

	if (detour != PGO_NO_INDEX)
		vec_push(&s->excerpt.edges,
			 (struct excerpt_edge){ s->rows[index], detour, NAN, NAN, .detour = true });
	vec_push(&s->excerpt.blocks, shown);
}

static uint32_t first_cfg_block(const struct excerpt_builder *s)
{
	const struct accuracy *accuracy = s->report->accuracy;

	if (!s->ranked->score)
		return PGO_NO_INDEX;

	const struct cfg_function *function =
		&accuracy->cfg->functions.items[s->ranked->score - accuracy->functions];

	return function->block_count == s->record->block_count ? function->first_block
							       : PGO_NO_INDEX;
}

struct cfg_excerpt cfg_excerpt_of_function(const struct report_data *report,
					   const struct ranked_function *ranked, bool as_stored)
{
	struct excerpt_builder s = { report, ranked,
				     (as_stored ? binary_stored_record : binary_record)(
					     report->binary, ranked->function) };

	if (!s.record || !s.record->block_count)
		return s.excerpt;
	must(pgo_graph_build(&s.graph, s.record));
	s.first_block = first_cfg_block(&s);
	s.weights = memory_array(s.record->block_count, sizeof(*s.weights));
	s.rows = memory_array(s.record->block_count, sizeof(*s.rows));
	weigh_blocks(&s);
	choose_blocks(&s);
	s.excerpt.share = shown_share(&s);
	for (uint32_t i = 0; i < s.record->block_count; i++)
		if (s.rows[i] != PGO_NO_INDEX)
			add_block(&s, i);
	free(s.rows);
	free(s.weights);
	pgo_graph_deinit(&s.graph);
	return s.excerpt;
}

void cfg_excerpt_deinit(struct cfg_excerpt *excerpt)
{
	pgo_vec_deinit(&excerpt->blocks);
	pgo_vec_deinit(&excerpt->edges);
}
