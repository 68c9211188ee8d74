/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy_measure.h"

#include <math.h>

#include "accuracy/accuracy_parts.h"
#include "support/memory.h"

static void select_functions(struct accuracy *accuracy, const bool *selected)
{
	const struct cfg *cfg = accuracy->cfg;

	for (size_t i = 0; i < cfg->blocks.count; i++) {
		const struct cfg_block *block = &cfg->blocks.items[i];

		if (block->size && accuracy->observed->flow.blocks[i].known)
			accuracy->functions[block->function].scored =
				!selected || selected[block->function];
	}
	for (size_t i = 0; i < cfg->functions.count; i++) {
		accuracy->selected_functions += !selected || selected[i];
		accuracy->scored_functions += accuracy->functions[i].scored;
	}
}

void accuracy_measure(struct accuracy *ret, const struct cfg *cfg,
		      const struct observed_counts *observed, struct source_map *source,
		      const bool *selected)
{
	*ret = (struct accuracy){
		.cfg = cfg,
		.observed = observed,
		.source = source,
		.functions = memory_array(cfg->functions.count, sizeof(*ret->functions)),
	};
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		ret->noise_floor[metric] = NAN;
	select_functions(ret, selected);
	accuracy_score_counts(ret);
	accuracy_score_branches(ret);
	accuracy_rank_functions(ret);
	accuracy_explain(ret);
}
