/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts the causes of the loss into words. A true profile draws none. */
#include <inttypes.h>
#include <math.h>

#include "accuracy/accuracy_parts.h"
#include "accuracy/inlined_average.h"
#include "rules/findings.h"
#include "support/intern.h"
#include "support/memory.h"

enum {
	EXPLAINED_FUNCTIONS = 3
};

/* The least share of the run, or of its branch executions, that is worth a word. */
static const double notable_share = 0.01;

#define SAY(accuracy, ...) must_have(pgo_arena_printf(&(accuracy)->arena, __VA_ARGS__))

/* `advice` may be NULL. */
static void explain(struct accuracy *accuracy, enum pgo_tag tag, uint32_t function,
		    const char *problem, const char *advice)
{
	struct pgo_finding finding = pgo_finding_of(tag, problem);

	if (function != PGO_NO_INDEX)
		finding.function = accuracy->cfg->functions.items[function].name;
	if (advice)
		must(pgo_finding_set_advice(&finding, &accuracy->arena, advice));
	vec_push(&accuracy->explanations, (struct explanation){ function, finding });
}

static const char *name_of(struct accuracy *accuracy, uint32_t index)
{
	const struct cfg_function *function = &accuracy->cfg->functions.items[index];

	return function->name ? function->name : SAY(accuracy, "0x%" PRIx64, function->address);
}

static void explain_traces(struct accuracy *accuracy)
{
	for (size_t i = 0; i < accuracy->observed->sources.count; i++) {
		const struct observed_source *source = &accuracy->observed->sources.items[i];

		if (!source->contradicted || source->sampled)
			continue;
		explain(accuracy, PGO_TAG_TRACE_MISFIT, PGO_NO_INDEX,
			SAY(accuracy,
			    "%" PRIu64 " of the %" PRIu64
			    " jumps and counts in %s do not fit the block "
			    "map, which is too few to refuse the trace",
			    source->contradicted, source->checked, source->path),
			"check that it was recorded from this very build");
	}
	if (accuracy->scored_functions < accuracy->selected_functions)
		explain(accuracy, PGO_TAG_PARTIAL_TRACE, PGO_NO_INDEX,
			SAY(accuracy,
			    "the trace says nothing about %zu of the %zu functions, so the scores "
			    "leave them out",
			    accuracy->selected_functions - accuracy->scored_functions,
			    accuracy->selected_functions),
			NULL);
}

static void explain_coverage(struct accuracy *accuracy)
{
	double cold = accuracy->metrics[METRIC_RUN_IN_COLD_BLOCKS];

	if (!accuracy->cfg->believed.total)
		explain(accuracy, PGO_TAG_NO_PROFILE, PGO_NO_INDEX,
			"every entry count is 0, so the scores measure the compiler's guesses",
			"build with a profile");
	else if (cold >= NOTABLE_LOSS)
		explain(accuracy, PGO_TAG_COLD_CODE_RAN, PGO_NO_INDEX,
			SAY(accuracy,
			    "%.1f%% of the run was in blocks that the profile says never run",
			    100 * cold),
			"train on a workload more like this one, or renew a stale profile");
}

static void explain_concentration(struct accuracy *accuracy)
{
	const struct concentration *found = &accuracy->concentration;

	if (!found->count)
		return;

	const char *names = name_of(accuracy, found->functions[0]);

	for (size_t i = 1; i < found->count; i++)
		names = SAY(accuracy, "%s%s%s", names, i + 1 < found->count ? ", " : " and ",
			    name_of(accuracy, found->functions[i]));
	explain(accuracy, PGO_TAG_CONCENTRATED_LOSS, found->functions[0],
		SAY(accuracy,
		    "%s cause%s most of the loss: without %s, block overlap is %.3f, not %.3f",
		    names, found->count == 1 ? "s" : "", found->count == 1 ? "it" : "them",
		    found->overlap_without, 1 - accuracy->loss),
		NULL);
}

static void explain_function(struct accuracy *accuracy, uint32_t index)
{
	const struct function_score *score = &accuracy->functions[index];
	bool shape = score->cause == CAUSE_SHAPE || score->cause == CAUSE_SCALE_AND_SHAPE;

	if (score->cause == CAUSE_SCALE || score->cause == CAUSE_SCALE_AND_SHAPE)
		explain(accuracy, PGO_TAG_WRONG_SCALE, index,
			SAY(accuracy,
			    "%s: its counts are %.*f times too %s for the rest of the program%s",
			    name_of(accuracy, index), fabs(log10(score->scale)) < 2,
			    PGO_MAX(score->scale, 1 / score->scale),
			    score->scale > 1 ? "large" : "small",
			    shape ? "" : ", though right in relation to each other"),
			NULL);
	if (shape)
		explain(accuracy, PGO_TAG_WRONG_SHAPE, index,
			SAY(accuracy,
			    "%s: %.1f%% of its counts are on the wrong blocks, whatever their "
			    "scale",
			    name_of(accuracy, index), 100 * (1 - score->local_overlap)),
			NULL);
}

static void explain_functions(struct accuracy *accuracy)
{
	size_t count = PGO_MIN(accuracy->worst_functions.count, (size_t)EXPLAINED_FUNCTIONS);

	for (size_t i = 0; i < count; i++)
		if (accuracy->functions[accuracy->worst_functions.items[i]].loss >= NOTABLE_LOSS)
			explain_function(accuracy, accuracy->worst_functions.items[i]);
}

/* The rule cannot tell a leak from a function that really does throw or exit; a trace can. */
static bool really_leaks(const struct accuracy *accuracy, const struct cfg_function *function)
{
	const struct cfg *cfg = accuracy->cfg;
	const struct pgo_count *counts = accuracy->observed->flow.blocks;
	struct pgo_count entries =
		accuracy->observed->flow.entries[function - cfg->functions.items];
	double predicted = 0, actual = 0;

	for (uint32_t i = function->first_block; i < function->first_block + function->block_count;
	     i++) {
		const struct cfg_block *block = &cfg->blocks.items[i];

		if (block->size && !block->edge_count && !(block->flags & PGO_BLOCK_RETURN)) {
			predicted += block->frequency;
			actual += (double)counts[i].value;
		}
	}
	return entries.value && actual >= predicted / 2 * (double)entries.value;
}

/* A finding has only a name. Of static functions that share it, it is about the worst. */
struct function_index {
	struct pgo_names names;
	PGO_VEC(uint32_t) worst; /* by name */
};

static struct function_index index_functions(const struct accuracy *accuracy)
{
	const struct function_score *scores = accuracy->functions;
	struct function_index index = { 0 };

	for (uint32_t i = 0; i < accuracy->cfg->functions.count; i++) {
		const char *name = accuracy->cfg->functions.items[i].name;

		if (!name)
			continue;

		uint32_t number = intern(&index.names, name);

		if (number >= index.worst.count)
			vec_push(&index.worst, i);
		else if (scores[i].loss > scores[index.worst.items[number]].loss)
			index.worst.items[number] = i;
	}
	return index;
}

static uint32_t function_named(const struct function_index *index, const char *name)
{
	uint32_t number = name ? pgo_names_find(&index->names, name, strlen(name)) : PGO_NO_INDEX;

	return number < index->worst.count ? index->worst.items[number] : PGO_NO_INDEX;
}

static void adopt_if_it_stands(struct accuracy *accuracy, const struct pgo_finding *finding,
			       uint32_t index)
{
	const struct cfg *cfg = accuracy->cfg;
	bool leak = pgo_finding_is(finding, PGO_TAG_NORETURN_LEAK);
	bool stands = accuracy->selected_functions == cfg->functions.count;

	if (index != PGO_NO_INDEX)
		stands = (stands || accuracy->functions[index].scored) &&
			 !(leak && really_leaks(accuracy, &cfg->functions.items[index]));
	if (stands)
		vec_push(&accuracy->explanations, (struct explanation){ index, *finding });
}

static void adopt_shared_findings(struct accuracy *accuracy)
{
	const struct pgo_inventory *inventory = &accuracy->cfg->inventory;
	struct function_index functions = index_functions(accuracy);

	for (size_t i = 0; i < inventory->findings.count; i++) {
		const struct pgo_finding *finding = &inventory->findings.items[i];

		if (pgo_finding_is(finding, PGO_TAG_RUNAWAY_COUNT) ||
		    pgo_finding_is(finding, PGO_TAG_NORETURN_LEAK))
			adopt_if_it_stands(accuracy, finding,
					   function_named(&functions, finding->function));
	}
	pgo_names_deinit(&functions.names);
	pgo_vec_deinit(&functions.worst);
}

static void explain_averages(struct accuracy *accuracy)
{
	inlined_averages averages = inlined_average_find(accuracy);
	double misplaced = 0, noise = accuracy->noise_floor[METRIC_PROBABILITY_ERROR];

	for (size_t i = 0; i < averages.count; i++)
		misplaced += averages.items[i].misplaced;
	if (averages.count &&
	    misplaced / accuracy->branch_executions >= notable_share + (isnan(noise) ? 0 : noise)) {
		const struct inlined_average *worst = averages.items;
		const struct source_position *position = &worst->worst->source->position;

		explain(accuracy, PGO_TAG_INLINED_AVERAGE,
			accuracy->cfg->blocks.items[worst->worst->block].function,
			SAY(accuracy,
			    "inlining copied an average: the %zu copies of the branch at %s:%u all "
			    "predict %.1f%%, but went that way from %.1f%% to %.1f%% of the time. "
			    "Such copies cause %.1f%% of the probability error",
			    worst->copies, basename(position->file), position->line,
			    100 * worst->predicted, 100 * worst->least, 100 * worst->most,
			    100 * misplaced / accuracy->misplaced),
			"use context-sensitive PGO (-fcs-profile-generate), which counts each copy "
			"separately");
	}
	pgo_vec_deinit(&averages);
}

void accuracy_explain(struct accuracy *accuracy)
{
	explain_traces(accuracy);
	explain_coverage(accuracy);
	explain_concentration(accuracy);
	explain_functions(accuracy);
	adopt_shared_findings(accuracy);
	explain_averages(accuracy);
}
