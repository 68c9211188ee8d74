/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/check_inferred.h"

#include "merge/infer_mapped.h"
#include "merge/infer_unmapped.h"
#include "rules/findings.h"

struct reporting {
	const struct merge_inference *inference;
	struct pgo_inventory *inventory;
	unsigned notes, doubts; /* past the limit they are left out */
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

/* In three kinds of build, any amount of code that never ran looks as if it had no profile. */
static bool is_large(const struct merge_inference *inference, const struct merge_input *input,
		     const struct pgo_suspicion *suspicion)
{
	struct pgo_status_tally others = { .missing = inference->ran.missing,
					   .cold = inference->all.cold };

	return suspicion->bytes >= PGO_TELLING_BYTES && !input->facts.tally.sampled &&
	       !pgo_status_tally_is_sparse(&others) &&
	       !pgo_status_tally_is_unoptimized(&inference->ran);
}

static bool raise_doubt(struct pgo_inventory *inventory, const char *input, const char *function,
			const char *problem)
{
	if (!pgo_finding_add(inventory, PGO_TAG_CANNOT_JUDGE, input, function, "%s", problem))
		return false;
	pgo_newest_finding(inventory)->severity = PGO_SEVERITY_NOTE;
	return pgo_finding_advise(inventory, "compile with pgometa-cc to find out");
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
	if (evidence->doubted && r->doubts++ < PGO_MAX_FINDINGS_PER_TAG &&
	    !raise_doubt(r->inventory, suspicion->input, evidence->doubted,
			 "it shows no profile, and may have run, so it may have lost one"))
		return false;
	return (!suspicion->bytes && !suspicion->whole) || r->notes++ >= PGO_MAX_FINDINGS_PER_TAG ||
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
		if (!report(&r, objects->items[i], &evidence[i]))
			return false;
	/* The compiler then writes no call graph either. */
	return r.doubts || !pgo_status_tally_is_unoptimized(&inference->ran) ||
	       inference->all.ran == inference->all.counted ||
	       raise_doubt(
		       inventory, NULL, NULL,
		       "at -O0, a function that lost its profile looks like one that never ran");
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

	for (size_t i = 0; i < objects->count; i++)
		if (!inference->units->covered[i])
			inventory->inputs.items[i].status = evidence[i].status;
	free(evidence);
	return ok;
}
