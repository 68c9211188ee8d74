/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy.h"

#include <math.h>

#include "accuracy/accuracy_parts.h"
#include "support/memory.h"

static void select_functions(struct accuracy *accuracy, const bool *selected)
{
	const struct program *program = accuracy->program;

	for (size_t i = 0; i < program->blocks.count; i++) {
		const struct program_block *block = &program->blocks.items[i];

		if (block->size && accuracy->truth->flow.blocks[i].known)
			accuracy->functions[block->function].scored =
				!selected || selected[block->function];
	}
	for (size_t i = 0; i < program->functions.count; i++) {
		accuracy->selected_functions += !selected || selected[i];
		accuracy->scored_functions += accuracy->functions[i].scored;
	}
}

void accuracy_measure(struct accuracy *ret, const struct program *program,
		      const struct truth *truth, struct source_map *source, const bool *selected)
{
	*ret = (struct accuracy){
		.program = program,
		.truth = truth,
		.source = source,
		.functions = new_array(program->functions.count, sizeof(*ret->functions)),
	};
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		ret->noise_floor[metric] = NAN;
	select_functions(ret, selected);
	accuracy_score_counts(ret);
	accuracy_score_branches(ret);
	accuracy_rank_functions(ret);
	accuracy_explain(ret);
}

void accuracy_free(struct accuracy *accuracy)
{
	free(accuracy->functions);
	pgo_vec_free(&accuracy->worst_functions);
	pgo_vec_free(&accuracy->branches);
	pgo_vec_free(&accuracy->explanations);
	pgo_arena_free(&accuracy->arena);
	*accuracy = (struct accuracy){ 0 };
}
