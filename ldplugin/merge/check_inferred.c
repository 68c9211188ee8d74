/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/check_inferred.h"

#include "merge/infer_mapped.h"
#include "merge/infer_unmapped.h"
#include "producers/rust.h"
#include "rules/findings.h"

enum {
	/* Guessed branches count from this many executions, and this part of all blocks'. */
	HOT_GUESSES = 100,
	HOT_GUESSES_PART = 100
};

struct reporting {
	const struct merge_inference *inference;
	struct pgo_inventory *inventory;
	bool has_doubt;
};

static enum pgo_status status_by_counts(const struct merge_input *input, bool has_profile)
{
	const struct pgo_status_tally *tally = &input->facts.tally;
	enum pgo_status status = pgo_status_of(tally);

	/* Nothing is lacking where no function is sure to get a profile. */
	if (status == PGO_STATUS_UNPROFILED && (input->runtime || (has_profile && !tally->missing)))
		return PGO_STATUS_NO_METADATA;
	return status;
}

/* Whether the objects that ran have more functions without a profile than the link has cold. */
static bool seems_sparse(const struct merge_inference *inference)
{
	return pgo_status_tally_is_sparse(&(struct pgo_status_tally){
		.missing = inference->ran.missing, .cold = inference->all.cold });
}

/* In three kinds of build, any amount of code that never ran looks as if it had no profile. */
static bool is_large(const struct merge_inference *inference, const struct merge_input *input,
		     const struct pgo_suspicion *suspicion)
{
	return suspicion->bytes >= PGO_TELLING_BYTES && !input->facts.tally.sampled &&
	       !seems_sparse(inference) && !pgo_status_tally_is_unoptimized(&inference->ran);
}

static bool raise_doubt(struct reporting *r, const char *input, const char *function,
			const char *problem)
{
	const char *advice =
		function && pgo_rust_is_mangled(function)
			? "the link option profile=FILE shows how much weight is unverified"
			: "compile with pgometa-cc to find out";

	r->has_doubt = true;
	return pgo_finding_add_doubt(r->inventory, input, function, problem, advice);
}

/* Nothing else is left of a function that lost its profile and was then inlined everywhere. */
static bool check_guesses(struct reporting *r, const struct merge_input *input)
{
	const struct pgo_status_tally *tally = &input->facts.tally;
	uint64_t hot = PGO_MAX(HOT_GUESSES, r->inventory->summary.total / HOT_GUESSES_PART);

	/* rustc's LTO compiles its library again without a profile, and inlines it everywhere. */
	if (r->inference->all.library > r->inference->all.library_cold)
		return true;
	if (!merge_inference_judges(r->inference, input) || tally->sampled ||
	    (!tally->guesses.has_loop && tally->guesses.inequalities < hot) ||
	    merge_is_collected(r->inference->link, input))
		return true;
	return raise_doubt(r, merge_input_name(r->inference->link, input), tally->guessed_function,
			   "some branches that ran have only the compiler's guesses, so a function "
			   "that was inlined there may have lost its profile");
}

/* For the kinds of build in which a loss leaves no sign. */
static bool check_kind(struct reporting *r)
{
	const struct merge_inference *inference = r->inference;

	/* Without -g, a sample profile shows only in that it leaves out what never ran. */
	if (inference->ran.sampled ||
	    (seems_sparse(inference) && r->inventory->totals.status != PGO_STATUS_STALE))
		return pgo_finding_add_doubt(
			r->inventory, NULL, NULL,
			"it may have been built with a sample profile, which the compiler applies "
			"whether it fits or not",
			"pgometa-cc tells the kind of profile, and " PGO_SAMPLES_ADVICE);
	/* The compiler then writes no call graph either. */
	return r->has_doubt || !pgo_status_tally_is_unoptimized(&inference->ran) ||
	       inference->all.ran == inference->all.counted ||
	       raise_doubt(
		       r, NULL, NULL,
		       "at -O0, a function that lost its profile looks like one that never ran");
}

static bool report(struct reporting *r, const struct merge_input *input,
		   struct merge_evidence *evidence)
{
	struct pgo_suspicion *suspicion = &evidence->suspicion;

	if ((!suspicion->bytes && !suspicion->called && !suspicion->whole && !evidence->doubted) ||
	    merge_is_collected(r->inference->link, input))
		return true;
	suspicion->large = is_large(r->inference, input, suspicion);
	if (pgo_suspicion_is_proven(suspicion)) {
		evidence->status = suspicion->whole ? PGO_STATUS_UNPROFILED : PGO_STATUS_STALE;
		if (!suspicion->whole && pgo_status_shows_profile(r->inventory->totals.status))
			r->inventory->totals.status = PGO_STATUS_STALE;
		return pgo_suspicion_raise(suspicion, r->inventory);
	}
	if (evidence->doubted &&
	    !raise_doubt(r, suspicion->input, evidence->doubted,
			 "it shows no profile, and may have run, so it may have lost one"))
		return false;
	return (!suspicion->bytes && !suspicion->whole) ||
	       pgo_suspicion_raise(suspicion, r->inventory);
}

static bool gather_and_report(const struct merge_inference *inference,
			      struct pgo_inventory *inventory, struct merge_evidence *evidence)
{
	const merge_input_list *objects = &inference->link->selection->objects;
	struct reporting r = { inference, inventory };

	if (!merge_infer_mapped(inference, inventory, evidence) ||
	    !merge_infer_unmapped(inference, inventory, evidence))
		return false;
	for (size_t i = 0; i < objects->count; i++)
		if (!report(&r, objects->items[i], &evidence[i]) ||
		    !check_guesses(&r, objects->items[i]))
			return false;
	return check_kind(&r);
}

bool merge_check_inferred(const struct merge_inference *inference, bool has_profile,
			  struct pgo_inventory *inventory)
{
	const merge_input_list *objects = &inference->link->selection->objects;
	struct merge_evidence *evidence = calloc(objects->count + 1, sizeof(*evidence));
	bool any = false;

	if (!evidence)
		return false;
	for (size_t i = 0; i < objects->count; i++) {
		const struct merge_input *input = objects->items[i];

		if (inference->units->covered[i])
			continue;
		any |= merge_inference_judges(inference, input);
		evidence[i].status = status_by_counts(input, has_profile);
		evidence[i].suspicion.input = merge_input_name(inference->link, input);
		evidence[i].suspicion.whole = evidence[i].status == PGO_STATUS_UNPROFILED;
	}

	bool ok = !has_profile || !any || gather_and_report(inference, inventory, evidence);

	inventory->totals.lacks_outcomes |= inference->all.ran != 0;
	for (size_t i = 0; i < objects->count; i++) {
		if (inference->units->covered[i])
			continue;
		inventory->inputs.items[i].status = evidence[i].status;
		inventory->totals.lacks_outcomes |= evidence[i].status == PGO_STATUS_PROFILED ||
						    evidence[i].status == PGO_STATUS_STALE;
	}
	free(evidence);
	return ok;
}
