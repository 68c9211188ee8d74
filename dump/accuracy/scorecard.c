/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/scorecard.h"

#include <math.h>

#include "base/hash.h"
#include "support/memory.h"

const char *const scorecard_heat_names[CARD_HEAT_COUNT] = { "cold", "warm", "hot" };

struct pgo_count scorecard_max_count(const struct card_function *function)
{
	return (struct pgo_count){ function->max_count, function->profile != PGO_PROFILE_NONE };
}

const char *scorecard_heat_name(const struct card_function *function)
{
	return scorecard_max_count(function).known ? scorecard_heat_names[function->heat] : NULL;
}

void scorecard_init(struct scorecard *card, const char *path)
{
	*card = (struct scorecard){
		.path = path, .noise_floor = NAN, .actual = NAN, .branch_executions = NAN
	};

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		card->metrics[metric] = NAN;
}

void scorecard_deinit(struct scorecard *card)
{
	weights_deinit(&card->weights);
	pgo_vec_deinit(&card->functions);
	pgo_vec_deinit(&card->branches);
	pgo_arena_deinit(&card->arena);
}

const char *scorecard_text(struct scorecard *card, const char *text)
{
	return text ? must_have(pgo_arena_strdup(&card->arena, text)) : NULL;
}

void scorecard_add_function(struct scorecard *card, struct card_function function)
{
	function.name = scorecard_text(card, function.name);
	function.file = scorecard_text(card, function.file);
	vec_push(&card->functions, function);
}

static uint64_t hash_frame(const struct source_frame *frame, uint64_t seed)
{
	const char *function = frame->function ? frame->function : "";
	uint64_t line = source_line_offset(frame->position.line, frame->decl_line);

	return pgo_hash(function, strlen(function), seed ^ (line << 32 | frame->position.column));
}

void scorecard_add_branch(struct scorecard *card, const char *function, const source_stack *stack,
			  double executions, double misplaced)
{
	struct card_branch branch = { .function = scorecard_text(card, function),
				      .executions = executions,
				      .misplaced = misplaced };
	const struct source_position *position = stack->count ? &stack->items->position : NULL;

	if (position && position->file && position->line) {
		branch.position = must_have(pgo_arena_printf(
			&card->arena, "%s:%u", basename(position->file), position->line));
		branch.keys[BY_POSITION] = hash_frame(stack->items, 0);
		for (size_t i = 0; i < stack->count; i++)
			branch.keys[BY_STACK] = hash_frame(&stack->items[i], branch.keys[BY_STACK]);
	}
	vec_push(&card->branches, branch);
}
