/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/scorecard_fill.h"

#include <math.h>

#include "accuracy/direct_calls.h"
#include "elf/symbols.h"

/* Of suspect counts only the entry count stands, and the hottest block ran at least that often. */
static enum card_heat card_heat_of(const struct cfg *cfg, const struct cfg_function *function)
{
	const struct pgo_summary *summary = &cfg_best_inventory(cfg)->summary;
	uint64_t count = function->count_quality == PGO_QUALITY_SUSPECT ? function->entry_count
									: function->max_count;

	if (summary->hot_threshold.known && count >= summary->hot_threshold.value)
		return CARD_HOT;
	return count > summary->cold_threshold.value ? CARD_WARM : CARD_COLD;
}

/* Without debug information, the symbol table still has the file of a static function. */
static const char *file_of(const struct cfg *cfg, uint64_t address, struct source_map *source)
{
	const struct pgo_object *obj = cfg->binary->obj;
	const char *file = source_position_of_function(source, address).file;
	uint32_t symbol = pgo_symbol_at(obj, pgo_code_section_at(obj, address), address);

	if (file || symbol == PGO_NO_INDEX)
		return file;
	file = obj->symbols.items[obj->symbols.items[symbol].file].name;
	return *file ? file : NULL;
}

struct card_function scorecard_describe_function(const struct cfg *cfg, uint32_t index,
						 const struct function_score *score,
						 struct source_map *source)
{
	const struct cfg_function *function = &cfg->functions.items[index];
	bool scored = score && score->scored;

	return (struct card_function){
		.name = function->name,
		.file = file_of(cfg, function->address, source),
		.entry_count = function->entry_count,
		.max_count = function->max_count,
		.heat = card_heat_of(cfg, function),
		.count_quality = function->count_quality,
		.profile = function->profile,
		.actual = scored ? score->actual : NAN,
		.loss = scored ? score->loss : NAN,
		.local_overlap = scored ? score->local_overlap : NAN,
		.branch_executions = scored ? score->branch_executions : NAN,
		.misplaced = scored ? score->misplaced : NAN,
	};
}

static void add_functions(struct scorecard *card, const struct cfg *cfg,
			  const struct accuracy *accuracy, struct source_map *source)
{
	struct direct_calls *calls = direct_calls_count(cfg);

	for (uint32_t i = 0; i < cfg->functions.count; i++) {
		struct card_function function = scorecard_describe_function(
			cfg, i, accuracy ? &accuracy->functions[i] : NULL, source);

		function.entered_directly =
			calls && calls[i].count > (double)function.entry_count / 2;
		function.no_direct_call_runs = calls && !calls[i].may_run;
		if (function.name)
			scorecard_add_function(card, function);
	}
	free(calls);
}

static void add_scores(struct scorecard *card, const struct accuracy *accuracy)
{
	source_stack stack = { 0 };

	card->scored = true;
	memcpy(card->metrics, accuracy->metrics, sizeof(card->metrics));
	card->noise_floor = accuracy->noise_floor[METRIC_BLOCK_OVERLAP];
	card->actual = accuracy->actual;
	card->branch_executions = accuracy->branch_executions;
	for (size_t i = 0; i < accuracy->branches.count; i++) {
		const struct branch_score *branch = &accuracy->branches.items[i];

		source_stack_of(branch->source, &stack);
		scorecard_add_branch(card, cfg_function_of(accuracy->cfg, branch->block)->name,
				     &stack, branch->executions, branch->misplaced);
	}
	pgo_vec_deinit(&stack);
}

void scorecard_fill(struct scorecard *card, const struct cfg *cfg, const struct accuracy *accuracy,
		    struct source_map *source)
{
	const struct pgo_inventory *inventory = cfg_best_inventory(cfg);

	card->totals = inventory->totals;
	weights_add(&card->weights, inventory);
	card->version = PGOMETA_VERSION;
	card->build_id = *cfg->binary->file->build_id
				 ? scorecard_text(card, cfg->binary->file->build_id)
				 : NULL;
	add_functions(card, cfg, accuracy, source);
	if (accuracy)
		add_scores(card, accuracy);
}
