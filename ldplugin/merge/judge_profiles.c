/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each input its status, and says where the profile did not arrive. docs/link.md has why. */
#include <inttypes.h>

#include "merge/label.h"
#include "merge/state.h"
#include "rules/findings.h"

/* What the inputs say together. */
struct judgement {
	struct merge *merge;
	struct pgo_evidence all; /* of the code that is neither instrumented nor a runtime */
	struct pgo_evidence ran; /* of the inputs among those with a function that ran */
	uint64_t unseen_ran;	 /* functions that ran, from inputs that LTO hides */
	bool any_instrumented;
	struct pgo_map producers; /* of the inputs that have entry counts */
	bool sampled, training;
};

static bool gather(struct judgement *j)
{
	const struct merge *merge = j->merge;

	for (size_t i = 0; i < merge->inputs.count; i++) {
		const struct merge_input *input = merge->inputs.items[i];

		j->any_instrumented |= input->evidence.instrumentation != NULL;
		if (input->generated && input->evidence.instrumentation)
			j->unseen_ran += input->evidence.ran;
		if (input->runtime || input->evidence.instrumentation)
			continue;
		pgo_evidence_add(&j->all, &input->evidence);
		if (input->evidence.ran)
			pgo_evidence_add(&j->ran, &input->evidence);
		if (input->producer && input->evidence.counted &&
		    !pgo_map_insert(&j->producers, merge_label(input->producer), 0, 0))
			return false;
	}
	for (size_t i = 0; i < merge->functions.count; i++) {
		struct pgo_count count = merge->inventory.functions.items[i].entry_count;

		if (merge->functions.items[i].unseen) {
			j->all.counted += count.known;
			j->unseen_ran += count.value != 0;
		}
	}
	j->all.ran += j->unseen_ran;
	j->sampled = pgo_evidence_suggests_sampling(&j->all);
	return true;
}

static bool has_profile(const struct judgement *j)
{
	return j->all.ran || j->all.has_call_graph ||
	       pgo_status_of(&j->all, j->sampled) == PGO_STATUS_COLD;
}

/* The same compiler made it, and it shows neither a map nor any sign of a profile. */
static bool lost_its_flags(const struct judgement *j, const struct merge_input *input)
{
	return input->code_bytes && !input->generated && !input->inventory.damaged &&
	       !input->copies.count && !input->sorted_by_heat && !input->evidence.has_call_graph &&
	       input->producer && pgo_map_find(&j->producers, merge_label(input->producer), 0);
}

/* An object without branches does not show how it was compiled, so the others speak for it. */
static bool may_be_unoptimized(const struct judgement *j, const struct merge_input *input)
{
	return pgo_evidence_is_unoptimized(&j->ran) &&
	       (!input->evidence.branches || pgo_evidence_is_unoptimized(&input->evidence));
}

static enum pgo_status status_of(const struct judgement *j, const struct merge_input *input)
{
	enum pgo_status status =
		pgo_status_of(&input->evidence, j->sampled || may_be_unoptimized(j, input));

	if (input->runtime && (status == PGO_STATUS_UNPROFILED || status == PGO_STATUS_STALE))
		return PGO_STATUS_NO_METADATA;
	if (status == PGO_STATUS_NO_METADATA && !input->runtime && has_profile(j) &&
	    lost_its_flags(j, input))
		return PGO_STATUS_UNPROFILED;
	return status;
}

/* As far as can be told, --gc-sections took all of it. */
static bool is_collected(const struct merge *merge, const struct merge_input *input)
{
	if (input->left_code || merge_symbols_show(merge, input))
		return false;
	for (size_t i = 0; i < input->copies.count; i++)
		if (pgo_map_find(&merge->unexplained, input->copies.items[i].fingerprint, 0))
			return false;
	return input->copies.count || merge->placements.count ||
	       (input->definitions.count && !merge->stripped);
}

/* Whether an object that was given the profile could look just like this one. */
static bool is_inconclusive(const struct judgement *j, const struct merge_input *input)
{
	const struct pgo_evidence *evidence = &input->evidence;

	if (!evidence->counted)
		return false;
	return j->sampled || (evidence->doubtful && !evidence->missing && j->ran.doubtful) ||
	       may_be_unoptimized(j, input);
}

/* Adds a finding of another severity than its tag's default. */
PGO_PRINTF(5, 6)
static bool raise_as(struct merge *merge, enum pgo_severity severity, enum pgo_tag tag,
		     const char *input, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	bool ok = pgo_finding_vadd(&merge->inventory, tag, input, NULL, format, args);

	va_end(args);
	if (ok)
		pgo_newest_finding(&merge->inventory)->severity = severity;
	return ok;
}

static bool raise_unprofiled(const struct judgement *j, const struct merge_input *input)
{
	struct merge *merge = j->merge;
	const char *name = merge_name_of(merge, input);

	if (is_inconclusive(j, input))
		return raise_as(merge, PGO_SEVERITY_NOTE, PGO_TAG_UNPROFILED_INPUT, name,
				"none of its functions has a count, which in this kind of build "
				"may only mean that none ran");
	return pgo_finding_add(
		&merge->inventory, PGO_TAG_UNPROFILED_INPUT, name, NULL, "%s",
		input->evidence.counted
			? "it has no profile, while other inputs do; compile it with "
			  "the same -fprofile-use, or train again if it is new or "
			  "has changed"
			: "it has neither a profile nor a block map, while other "
			  "inputs do; compile it with the same -fprofile-use "
			  "and " PGO_MAP_FLAGS);
}

static const char *example_of_missing(const struct merge_input *input)
{
	for (size_t i = 0; i < input->inventory.functions.count; i++)
		if (input->inventory.functions.items[i].profile == PGO_PROFILE_NONE &&
		    input->inventory.functions.items[i].name)
			return input->inventory.functions.items[i].name;
	return "one without a name";
}

static bool raise_stale(struct merge *merge, const struct merge_input *input)
{
	return pgo_finding_add(
		&merge->inventory, PGO_TAG_STALE_PROFILE, merge_name_of(merge, input), NULL,
		"%" PRIu64 " of %" PRIu64 " functions found no usable profile, such "
		"as %s; train again on the current source",
		input->evidence.missing, input->evidence.counted, example_of_missing(input));
}

#define LEFT_OVER \
	"%s, but is linked with profile-optimised code; rebuild it without instrumentation"

static bool judge_input(const struct judgement *j, const struct merge_input *input)
{
	struct merge *merge = j->merge;
	enum pgo_status status = status_of(j, input);

	merge->inventory.inputs.items[input->number].status = status;
	if (!has_profile(j))
		return true;
	if (status == PGO_STATUS_INSTRUMENTED)
		return j->training ||
		       pgo_finding_add(&merge->inventory, PGO_TAG_INSTRUMENTED_CODE,
				       merge_name_of(merge, input), input->first_function,
				       LEFT_OVER, input->evidence.instrumentation);
	if (!pgo_status_is_lacking(status) || j->training || is_collected(merge, input))
		return true;
	return status == PGO_STATUS_STALE ? raise_stale(merge, input) : raise_unprofiled(j, input);
}

/* A global function of the output that no input defines. */
static bool has_foreign_function(const struct merge *merge)
{
	struct merge_input *input;

	for (size_t i = 1; i < merge->output->symbols.count; i++) {
		const struct pgo_symbol *symbol = &merge->output->symbols.items[i];

		if (symbol->type == STT_FUNC && symbol->section && symbol->size &&
		    symbol->binding != STB_LOCAL &&
		    !merge_winner(merge, merge_label(symbol->name), &input))
			return true;
	}
	return false;
}

static bool lto_lacks_counts(const struct judgement *j)
{
	const struct merge *merge = j->merge;
	bool any_generated = false, any_code = false;

	for (size_t i = 0; i < merge->inputs.count; i++) {
		const struct merge_input *input = merge->inputs.items[i];

		if (input->generated && input->evidence.counted)
			return false;
		any_generated |= input->generated;
		any_code |= input->generated && input->code_bytes;
	}
	for (size_t i = 0; i < merge->functions.count; i++)
		if (merge->functions.items[i].unseen)
			return !merge->inventory.functions.items[i].entry_count.known;
	if (any_generated)
		return any_code;
	return has_foreign_function(merge) || (merge->stripped && !j->all.counted);
}

static enum pgo_status whole_status(const struct judgement *j)
{
	enum pgo_status status = pgo_status_of(&j->all, j->sampled);

	if (j->any_instrumented || j->merge->evidence.instrumentation)
		return PGO_STATUS_INSTRUMENTED;
	if (status != PGO_STATUS_STALE)
		return status;
	/* Whole inputs without a profile do not make the others' stale. */
	return pgo_status_of(&j->ran, j->sampled) == PGO_STATUS_STALE ? status
								      : PGO_STATUS_PROFILED;
}

static bool judge_whole(const struct judgement *j)
{
	struct merge *merge = j->merge;
	struct pgo_inventory *inventory = &merge->inventory;
	enum pgo_status status = inventory->totals.status = whole_status(j);

	if (status == PGO_STATUS_INSTRUMENTED)
		return j->any_instrumented || j->training ||
		       pgo_finding_add(inventory, PGO_TAG_INSTRUMENTED_CODE, NULL, NULL,
				       "%s, yet other code in it is profile-optimised; link-time "
				       "optimisation hides which input is instrumented",
				       merge->evidence.instrumentation);
	if (inventory->damaged)
		return true;
	merge->lto_lacks_map = merge->lto_flags && lto_lacks_counts(j);
	if (merge->lto_lacks_map)
		return raise_as(merge, PGO_SEVERITY_WARNING, PGO_TAG_NO_METADATA, NULL,
				"the code from link-time optimisation has no entry counts, as the "
				"block map's flags must be given to the link: %s",
				merge->lto_flags);
	return status == PGO_STATUS_STALE || pgo_judge_status(inventory, &j->all);
}

/*
 * The second round of context-sensitive PGO instruments optimised code. With LTO that happens
 * during the link, so functions that have counts and come from no input are no proof of a mixture.
 */
static bool is_training(const struct judgement *j)
{
	const struct merge *merge = j->merge;

	if (!j->any_instrumented && !merge->evidence.instrumentation)
		return false;
	if (!has_profile(j))
		return true;
	return !j->ran.ran && !j->all.has_call_graph && j->unseen_ran &&
	       merge_may_be_context_sensitive(merge);
}

bool merge_judge_profiles(struct merge *merge)
{
	struct judgement j = { merge };
	bool ok = gather(&j);

	j.training = is_training(&j);
	for (size_t i = 0; ok && i < merge->inputs.count; i++)
		ok = judge_input(&j, merge->inputs.items[i]);
	ok = ok && judge_whole(&j);
	pgo_map_free(&j.producers);
	return ok;
}
