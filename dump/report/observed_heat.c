/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/observed_heat.h"

#include "rules/histogram.h"
#include "support/memory.h"

/* Of the profile's block executions, in functions that the trace covers. */
static const double enough_coverage = 0.9;

const struct function_score *observed_heat_score(const struct accuracy *accuracy,
						 const struct pgo_function *function)
{
	uint32_t block = accuracy ? cfg_block_at(accuracy->cfg, function->address) : PGO_NO_INDEX;

	if (block == PGO_NO_INDEX)
		return NULL;

	uint32_t index = accuracy->cfg->blocks.items[block].function;
	const struct cfg_function *found = &accuracy->cfg->functions.items[index];
	bool same = found->address == function->address &&
		    found->block_count == function->block_count && function->size;

	return same && accuracy->functions[index].scored ? &accuracy->functions[index] : NULL;
}

const struct pgo_count *observed_heat_blocks(const struct accuracy *accuracy,
					     const struct pgo_function *function)
{
	const struct function_score *score = observed_heat_score(accuracy, function);

	if (!score)
		return NULL;
	return accuracy->observed->flow.blocks +
	       accuracy->cfg->functions.items[score - accuracy->functions].first_block;
}

static bool covers_enough(const struct accuracy *accuracy)
{
	double all = 0, covered = 0;

	for (size_t i = 0; i < accuracy->cfg->blocks.count; i++) {
		const struct cfg_block *block = &accuracy->cfg->blocks.items[i];

		all += block->estimate;
		covered += accuracy->functions[block->function].scored ? block->estimate : 0;
	}
	return accuracy->actual > 0 && covered >= enough_coverage * all;
}

struct heat_scale observed_heat_scale(const struct pgo_inventory *inventory,
				      const struct accuracy *accuracy)
{
	if (!accuracy || !covers_enough(accuracy))
		return (struct heat_scale){ NULL, inventory->summary };

	struct heat_scale scale = { accuracy };
	struct pgo_histogram histogram = { 0 };

	for (size_t i = 0; i < accuracy->cfg->blocks.count; i++)
		if (accuracy_scores_block(accuracy, i))
			must(pgo_histogram_add(&histogram, accuracy->observed->flow.blocks[i].value,
					       1));
	must(pgo_histogram_summarize(&histogram, &scale.summary));
	pgo_histogram_deinit(&histogram);
	return scale;
}
