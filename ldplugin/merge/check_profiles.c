/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Gives the link and each input a status, from the unit records where there are any and otherwise
 * by inference. docs/link.md has the reasons. False means that memory ran out.
 */
#include "merge/check_inferred.h"
#include "merge/check_visibility.h"
#include "merge/infer_unmapped.h"
#include "rules/findings.h"
#include "rules/lost_functions.h"
#include "rules/suspect_counts.h"
#include "rules/training.h"
#include "rules/unknown_weight.h"

struct judgement {
	const struct merge_link *link;
	struct merge_units units;
	struct merge_inference inference;
	bool any_instrumented; /* of the inputs that we see */
	bool lto_ran;	       /* code from LTO ran, and no record says which source it is of */
	bool has_profile;      /* some code that is not instrumented has one */
};

static const struct merge_input *object_at(const struct judgement *j, size_t index)
{
	return j->link->selection->objects.items[index];
}

/* An object whose code is all in the rows of its units has nothing of its own to be judged for. */
static void set_recorded_statuses(const struct judgement *j, struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < j->link->selection->objects.count; i++)
		if (j->units.covered[i] && object_at(j, i)->facts.tally.ran)
			inventory->inputs.items[i].status = PGO_STATUS_PROFILED;
	for (size_t i = 0; i < j->units.list.count; i++) {
		const struct pgo_linked_unit *linked = &j->units.list.items[i];

		/* In a build without PGO nothing is lacking. */
		if (linked->status != PGO_STATUS_UNPROFILED || j->has_profile || linked->counted ||
		    pgo_unit_has_profile(linked->unit))
			inventory->inputs.items[j->units.rows.items[i]].status = linked->status;
	}
}

static bool is_partition(const struct merge_input *input)
{
	return input->facts.units.count && (input->facts.units.items[0].flags & PGO_UNIT_PARTITION);
}

static void scan_inputs(struct judgement *j, const struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < j->link->selection->objects.count; i++) {
		const struct merge_input *input = object_at(j, i);

		j->any_instrumented |= input->facts.tally.instrumentation != NULL;
		j->lto_ran |= inventory->totals.profile_kind == PGO_KIND_SAMPLE &&
			      j->units.covered[i] && input->generated && input->facts.tally.ran;
		j->lto_ran |= !input->generated && is_partition(input) && input->facts.tally.ran;
	}
	j->has_profile = j->lto_ran || j->inference.all.ran ||
			 pgo_status_shows_profile(merge_inferred_status(&j->inference));
	for (size_t i = 0; i < j->units.list.count; i++) {
		j->any_instrumented |= j->units.list.items[i].instrumented;
		j->has_profile |= pgo_status_shows_profile(j->units.list.items[i].status) &&
				  j->units.list.status != PGO_STATUS_UNPROFILED;
	}
}

/*
 * The second round of context-sensitive PGO instruments optimised code. With LTO that happens
 * during the link, so functions that have counts and come from no input are no proof of a mixture.
 */
static bool is_training(const struct judgement *j)
{
	const struct merge_inference *inference = &j->inference;

	if (!j->has_profile)
		return true;
	for (size_t i = 0; i < j->units.list.count; i++)
		if (j->units.list.items[i].instrumented ||
		    !(j->units.list.items[i].unit->flags & PGO_UNIT_LTO))
			return false;
	return !inference->ran.ran && !inference->all.has_call_graph && inference->unseen_ran &&
	       merge_output_may_be_context_sensitive(j->link->output);
}

static bool raise_left_over(struct pgo_inventory *inventory, const char *input,
			    const char *function, const char *instrumentation)
{
	return pgo_finding_add(inventory, PGO_TAG_INSTRUMENTED_CODE, input, function,
			       "%s, but is linked with profile-optimised code", instrumentation) &&
	       pgo_finding_advise(inventory, "rebuild it without instrumentation");
}

/* Names the instrumented inputs of a link that is not for training. */
static bool check_instrumented(const struct judgement *j, struct pgo_inventory *inventory)
{
	bool any_recorded = false;

	for (size_t i = 0; i < j->units.list.count; i++) {
		const struct pgo_linked_unit *linked = &j->units.list.items[i];

		any_recorded |= linked->instrumented;
		if (linked->instrumented &&
		    !raise_left_over(inventory, linked->name, NULL, PGO_RECORDED_INSTRUMENTATION))
			return false;
	}
	for (size_t i = 0; i < j->link->selection->objects.count; i++) {
		const struct merge_input *input = object_at(j, i);
		const char *instrumentation = input->facts.tally.instrumentation;

		if (instrumentation && !(j->units.covered[i] && any_recorded) &&
		    !raise_left_over(inventory, merge_input_name(j->link, input),
				     input->first_function, instrumentation))
			return false;
	}
	return j->any_instrumented ||
	       pgo_finding_add(inventory, PGO_TAG_INSTRUMENTED_CODE, NULL, NULL,
			       "%s, yet code in it is profile-optimised%s",
			       j->link->output->tally.instrumentation,
			       j->link->selection->ir.count
				       ? ", and link-time optimisation hides which input is "
					 "instrumented"
				       : "");
}

/* Whether an object has neither a record nor a map to weigh it by. */
static bool has_unweighed_object(const struct judgement *j)
{
	for (size_t i = 0; i < j->link->selection->objects.count; i++)
		if (merge_inference_is_unmapped(&j->inference, object_at(j, i)))
			return true;
	return false;
}

/*
 * A function of a trained unit that the profile lacks, or NULL. A sparse profile lacks many, and
 * the weight that a library leaves unclaimed is its program's.
 */
static const struct pgo_function *find_new_function(const struct judgement *j,
						    const struct pgo_inventory *inventory,
						    const bool *exact)
{
	if (j->units.list.sparse && !j->units.list.is_whole_program)
		return NULL;
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (function->outcome == PGO_OUTCOME_ABSENT && pgo_function_is_live(function) &&
		    function->input != PGO_NO_INDEX && exact[function->input] &&
		    pgo_status_shows_profile(inventory->inputs.items[function->input].status))
			return function;
	}
	return NULL;
}

static bool check_losses(const struct judgement *j, struct pgo_inventory *inventory)
{
	bool *exact = calloc(inventory->inputs.count + 1, sizeof(*exact));
	bool moved = false;

	if (!exact)
		return false;
	for (size_t i = 0; i < j->units.list.count; i++) {
		const struct pgo_linked_unit *linked = &j->units.list.items[i];

		moved |= linked->moved;
		exact[j->units.rows.items[i]] = linked->unit->profile.state == PGO_STATE_READ;
	}

	bool ok = pgo_lost_functions_find_called(inventory, exact, j->units.list.sparse) &&
		  pgo_lost_functions_check(inventory, moved) &&
		  merge_check_inferred(&j->inference, j->has_profile, inventory) &&
		  pgo_units_bound_unknown_weight(&j->units.list, has_unweighed_object(j),
						 find_new_function(j, inventory, exact), inventory);

	free(exact);
	return ok;
}

/* The records bound the counts only if all the code that ran has one. */
static bool settle_counts(const struct judgement *j, struct pgo_inventory *inventory)
{
	struct pgo_count_limits limits = { .unbounded = j->inference.all.ran != 0 };

	for (size_t i = 0; i < j->units.list.count; i++)
		pgo_count_limits_add(&limits, j->units.list.items[i].unit);
	return pgo_counts_settle(j->link->output->obj, inventory, j->link->counts, &limits, true);
}

/* The counts of code without a record stand in for its weight, which nothing verifies. */
static void add_unrecorded_weight(const struct judgement *j, struct pgo_inventory *inventory)
{
	struct pgo_totals *totals = &inventory->totals;

	for (size_t i = 0; totals->weighed && i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (pgo_function_is_live(function) && !pgo_function_is_suspect(function) &&
		    function->input < j->link->selection->objects.count &&
		    !j->units.covered[function->input])
			totals->unverified_weight =
				pgo_add_sat(totals->unverified_weight, function->total_count.value);
	}
	if (j->has_profile && totals->profile_kind == PGO_KIND_NONE)
		totals->profile_kind = PGO_KIND_UNKNOWN;
}

static bool check_whole(const struct judgement *j, struct pgo_inventory *inventory)
{
	bool lacks_map = false;

	if (inventory->damaged)
		return true;
	return (!j->has_profile ||
		merge_check_lto_map(j->link, &j->units, inventory, &lacks_map)) &&
	       (lacks_map || pgo_units_check_status(inventory, NULL));
}

static bool check(const struct judgement *j, struct pgo_inventory *inventory)
{
	bool instrumented = j->any_instrumented || j->link->output->tally.instrumentation;
	bool training = instrumented && is_training(j);

	set_recorded_statuses(j, inventory);
	add_unrecorded_weight(j, inventory);
	inventory->totals.status = instrumented
					   ? PGO_STATUS_INSTRUMENTED
					   : pgo_status_join(merge_inferred_status(&j->inference),
							     j->units.list.status);
	if (j->lto_ran)
		inventory->totals.status =
			pgo_status_join(inventory->totals.status, PGO_STATUS_PROFILED);
	if (training)
		return merge_check_inferred(&j->inference, false, inventory);
	if (!pgo_units_check(&j->units.list, j->has_profile, inventory) ||
	    !check_losses(j, inventory) || !pgo_training_check(inventory))
		return false;
	if (j->has_profile)
		merge_measure_unmapped(&j->inference, inventory);
	if (instrumented)
		return check_instrumented(j, inventory);
	return (!j->has_profile || merge_check_hidden_inputs(j->link, inventory)) &&
	       check_whole(j, inventory);
}

bool merge_check_profiles(const struct merge_link *link, struct pgo_inventory *inventory)
{
	struct judgement j = { link };
	bool ok = merge_list_units(link, inventory, &j.units) &&
		  pgo_units_weigh(&j.units.list, inventory) &&
		  merge_inference_init(&j.inference, link, &j.units);

	if (ok) {
		scan_inputs(&j, inventory);
		ok = settle_counts(&j, inventory) && check(&j, inventory);
	}
	merge_inference_deinit(&j.inference);
	merge_units_deinit(&j.units);
	return ok;
}
