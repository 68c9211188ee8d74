/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/lost_functions.h"

#include <math.h>

#include "base/names.h"
#include "rules/findings.h"

enum {
	/*
	 * Fewer calls than this can be the compiler's estimate for a branch that was never taken.
	 */
	SURE_CALLS = 100,
	/* A finding names this many functions. */
	MAX_NAMED = 5
};

/* pgo_lost_functions_check_again knows stored findings by these words. */
#define RENAMED "has given way to a function that the profile does not know"
#define MOVED_ADVICE                                                                           \
	"the profile has static functions under other source paths, so spell the paths as in " \
	"training, or train again"

bool pgo_weight_matters(const struct pgo_totals *totals, uint64_t weight)
{
	pgo_u128 all = (pgo_u128)totals->accepted_weight + totals->discarded_weight + weight;

	return weight && (pgo_u128)weight * 100 >= all * PGO_STALE_WEIGHT_PERCENT;
}

bool pgo_call_is_sure(const struct pgo_inventory *inventory, const struct pgo_call *call,
		      bool sparse)
{
	if (!sparse || call->weight >= SURE_CALLS)
		return call->weight && !(sparse && pgo_call_is_suspect(inventory, call));
	return call->weight && call->caller_function != PGO_NO_INDEX &&
	       call->weight >= inventory->functions.items[call->caller_function].entry_count.value;
}

bool pgo_lost_functions_find_called(struct pgo_inventory *inventory, const bool *inputs,
				    bool sparse)
{
	bool *listed = calloc(inventory->functions.count + 1, sizeof(*listed));
	bool ok = listed;

	for (size_t i = 0; ok && i < inventory->calls.count; i++) {
		const struct pgo_call *call = &inventory->calls.items[i];

		if (call->callee_function == PGO_NO_INDEX || listed[call->callee_function])
			continue;

		const struct pgo_function *callee =
			&inventory->functions.items[call->callee_function];

		if (callee->outcome != PGO_OUTCOME_ABSENT || callee->input == PGO_NO_INDEX ||
		    !inputs[callee->input] || !pgo_call_is_sure(inventory, call, sparse))
			continue;

		struct pgo_lost_function lost = {
			call->callee, .input = inventory->inputs.items[callee->input].name
		};

		listed[call->callee_function] = true;
		ok = pgo_vec_push(&inventory->lost, lost);
	}
	free(listed);
	return ok;
}

/* The functions that one input lost. */
struct loss {
	const struct pgo_lost_function *named[MAX_NAMED]; /* the heaviest */
	size_t count;
	uint64_t weight;
	bool unweighed; /* some function's weight is unknown */
	bool warns;
};

struct losses {
	struct pgo_names inputs;
	PGO_VEC(struct loss) all; /* by the number of the input's name */
};

static const char *input_of(const struct pgo_lost_function *lost)
{
	return lost->input ? lost->input : "";
}

int pgo_lost_function_compare(const void *left, const void *right)
{
	const struct pgo_lost_function *a = left, *b = right;

	if (a->weight.known != b->weight.known)
		return a->weight.known ? -1 : 1;
	if (a->weight.value != b->weight.value)
		return PGO_COMPARE(b->weight.value, a->weight.value);

	int order = strcmp(a->name, b->name);

	return order ? order : strcmp(input_of(a), input_of(b));
}

/* The inputs come in the order of their heaviest lost functions. */
static bool group_by_input(const struct pgo_inventory *inventory, struct losses *losses)
{
	for (size_t i = 0; i < inventory->lost.count; i++) {
		const struct pgo_lost_function *lost = &inventory->lost.items[i];
		uint32_t number =
			pgo_names_add(&losses->inputs, input_of(lost), strlen(input_of(lost)));

		if (number == PGO_NO_INDEX || (number == losses->all.count &&
					       !pgo_vec_push(&losses->all, (struct loss){ 0 })))
			return false;

		struct loss *loss = &losses->all.items[number];

		if (loss->count < MAX_NAMED)
			loss->named[loss->count] = lost;
		loss->count++;
		loss->weight = pgo_add_sat(loss->weight, lost->weight.value);
		loss->unweighed |= !lost->weight.known;
	}
	return true;
}

/* Inputs draw a warning until what the others lost together would draw none. */
static void choose_warnings(const struct pgo_totals *totals, struct losses *losses)
{
	pgo_u128 all = (pgo_u128)totals->accepted_weight + totals->discarded_weight;
	uint64_t left = totals->discarded_weight;

	/* Where nothing matched, profile-not-applied warns, and the profile may be another's. */
	if (totals->status == PGO_STATUS_UNPROFILED)
		return;
	for (size_t i = 0; i < losses->all.count; i++) {
		struct loss *loss = &losses->all.items[i];

		loss->warns = loss->unweighed ||
			      (left && (pgo_u128)left * 100 >= all * PGO_STALE_WEIGHT_PERCENT);
		left -= PGO_MIN(left, loss->weight);
	}
}

static const char *describe_weight(struct pgo_inventory *inventory, struct pgo_count weight)
{
	double share = pgo_weight_share(&inventory->totals, weight);

	if (!weight.known)
		return "called by code that ran";
	if (!weight.value || isnan(share))
		return "it never ran";
	if (share < 0.001)
		return "under 0.1% of the weight";
	return pgo_arena_printf(&inventory->arena, "%.1f%% of the weight", share * 100);
}

static const char *describe_loss(struct pgo_inventory *inventory, const struct loss *loss)
{
	struct pgo_arena *arena = &inventory->arena;
	const char *weight = describe_weight(inventory, loss->named[0]->weight);
	const char *text =
		weight ? pgo_arena_printf(arena, "it lost its profile (%s)", weight) : NULL;

	for (size_t i = 1; text && i < PGO_MIN(loss->count, MAX_NAMED); i++) {
		weight = describe_weight(inventory, loss->named[i]->weight);
		if (!weight)
			return NULL;
		text = pgo_arena_printf(arena, "%s, %s%s (%s)", text, i == 1 ? "as did " : "",
					loss->named[i]->name, weight);
	}
	if (!text || loss->count <= MAX_NAMED)
		return text;
	return pgo_arena_printf(arena, "%s and %zu more", text, loss->count - MAX_NAMED);
}

static bool raise_stale(struct pgo_inventory *inventory, const struct loss *loss, bool moved)
{
	const char *text = describe_loss(inventory, loss);

	if (!text || !pgo_finding_add(inventory, PGO_TAG_STALE_PROFILE, loss->named[0]->input,
				      loss->named[0]->name, "%s", text))
		return false;
	if (!loss->warns)
		pgo_newest_finding(inventory)->severity = PGO_SEVERITY_NOTE;
	return pgo_finding_advise(inventory, "%s", moved ? MOVED_ADVICE : PGO_STALE_ADVICE);
}

static bool raise_all(struct pgo_inventory *inventory, const struct losses *losses, bool moved)
{
	for (size_t i = 0; i < losses->all.count; i++) {
		const struct loss *loss = &losses->all.items[i];

		if (!raise_stale(inventory, loss, moved))
			return false;
		if (loss->warns && pgo_status_shows_profile(inventory->totals.status))
			inventory->totals.status = PGO_STATUS_STALE;
	}
	return true;
}

static void mark_inputs(struct pgo_inventory *inventory, const struct losses *losses)
{
	for (size_t i = 0; losses->all.count && i < inventory->inputs.count; i++) {
		struct pgo_input *input = &inventory->inputs.items[i];
		uint32_t number = pgo_names_find(&losses->inputs, input->name, strlen(input->name));

		if (number != PGO_NO_INDEX && losses->all.items[number].warns)
			input->status = PGO_STATUS_STALE;
	}
}

bool pgo_lost_functions_check(struct pgo_inventory *inventory, bool moved)
{
	struct losses losses = { 0 };

	pgo_vec_sort(&inventory->lost, pgo_lost_function_compare);

	bool ok = group_by_input(inventory, &losses);

	if (ok) {
		choose_warnings(&inventory->totals, &losses);
		mark_inputs(inventory, &losses);
		ok = raise_all(inventory, &losses, moved);
	}
	pgo_names_deinit(&losses.inputs);
	pgo_vec_deinit(&losses.all);
	return ok;
}

/* Whether it speaks of the inventory's lost functions, which a renamed one is not among. */
static bool is_on_lost_functions(const struct pgo_finding *finding)
{
	return pgo_finding_is(finding, PGO_TAG_STALE_PROFILE) && finding->function &&
	       !strstr(finding->problem, RENAMED);
}

bool pgo_lost_functions_check_again(struct pgo_inventory *inventory)
{
	bool moved = false;

	for (size_t i = 0; i < inventory->findings.count; i++) {
		const char *advice = inventory->findings.items[i].advice;

		moved |= advice && strcmp(advice, MOVED_ADVICE) == 0;
	}
	pgo_findings_remove(inventory, is_on_lost_functions);
	if (!pgo_lost_functions_check(inventory, moved))
		return false;
	/* Then profile-not-applied says it all. */
	if (inventory->totals.status == PGO_STATUS_UNPROFILED)
		pgo_findings_remove(inventory, is_on_lost_functions);
	return true;
}

bool pgo_lost_functions_check_renamed(struct pgo_inventory *inventory, const char *input,
				      const char *function, uint64_t weight)
{
	const struct pgo_totals *totals = &inventory->totals;
	double all =
		(double)totals->accepted_weight + (double)totals->discarded_weight + (double)weight;

	if (!pgo_weight_matters(totals, weight))
		return true;
	return pgo_finding_add(inventory, PGO_TAG_STALE_PROFILE, input, function,
			       "it had %.1f%% of the weight, and " RENAMED,
			       (double)weight / all * 100) &&
	       pgo_finding_advise(inventory, PGO_STALE_ADVICE);
}
