/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives each input its status, and says where the profile did not arrive. docs/link.md has why. */
#include <inttypes.h>

#include "merge/hashes.h"
#include "merge/link.h"
#include "rules/findings.h"

/* What the inputs say together. */
struct judgement {
	const struct merge_link *link;
	struct pgo_inventory *inventory;
	struct pgo_status_tally all; /* of the code that is neither instrumented nor a runtime */
	struct pgo_status_tally ran; /* of the inputs among those with a function that ran */
	uint64_t unseen_ran;	     /* functions that ran, from inputs that LTO hides */
	bool any_instrumented;
	struct pgo_map producers; /* of the inputs that have entry counts */
	bool sampled, training;
};

static bool gather(struct judgement *j)
{
	const struct merge_link *link = j->link;

	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		j->any_instrumented |= input->evidence.instrumentation != NULL;
		if (input->generated && input->evidence.instrumentation)
			j->unseen_ran += input->evidence.ran;
		if (input->runtime || input->evidence.instrumentation)
			continue;
		pgo_status_tally_add(&j->all, &input->evidence);
		if (input->evidence.ran)
			pgo_status_tally_add(&j->ran, &input->evidence);
		if (input->producer && input->evidence.counted &&
		    !pgo_map_insert(&j->producers, merge_name_hash(input->producer), 0, 0))
			return false;
	}
	for (size_t i = 0; i < link->output->records.count; i++) {
		struct pgo_count count = link->output->inventory->functions.items[i].entry_count;

		if (link->attribution->origins[i].unseen) {
			j->all.counted += count.known;
			j->unseen_ran += count.value != 0;
		}
	}
	j->all.ran += j->unseen_ran;
	j->sampled = pgo_status_tally_suggests_sampling(&j->all);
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
	       input->producer && pgo_map_find(&j->producers, merge_name_hash(input->producer), 0);
}

/* An object without branches does not show how it was compiled, so the others speak for it. */
static bool may_be_unoptimized(const struct judgement *j, const struct merge_input *input)
{
	return pgo_status_tally_is_unoptimized(&j->ran) &&
	       (!input->evidence.branches || pgo_status_tally_is_unoptimized(&input->evidence));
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

/* Whether the output's symbols show some of the input; false if it is stripped. */
static bool symbols_show(const struct merge_link *link, const struct merge_input *input)
{
	for (size_t i = 0; i < input->definitions.count; i++) {
		const struct merge_definition *definition = &input->definitions.items[i];
		const struct merge_input *owner;

		if (pgo_map_find(&link->output->symbols, definition->name_hash, 0) &&
		    merge_prevailing(link->resolution, definition->name_hash, &owner) == definition)
			return true;
	}
	return false;
}

/* As far as can be told, --gc-sections took all of it. */
static bool is_collected(const struct merge_link *link, const struct merge_input *input)
{
	if (link->attribution->left_code[input->number] || symbols_show(link, input))
		return false;
	for (size_t i = 0; i < input->copies.count; i++)
		if (pgo_map_find(&link->attribution->unexplained,
				 input->copies.items[i].fingerprint, 0))
			return false;
	return input->copies.count || link->has_linker_map ||
	       (input->definitions.count && !link->output->stripped);
}

/* Whether an object that was given the profile could look just like this one. */
static bool is_inconclusive(const struct judgement *j, const struct merge_input *input)
{
	const struct pgo_status_tally *evidence = &input->evidence;

	if (!evidence->counted)
		return false;
	return j->sampled || (evidence->doubtful && !evidence->missing && j->ran.doubtful) ||
	       may_be_unoptimized(j, input);
}

/* Adds a finding of another severity than its tag's default. */
PGO_PRINTF(5, 6)
static bool raise_as(struct pgo_inventory *inventory, enum pgo_severity severity, enum pgo_tag tag,
		     const char *input, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	bool ok = pgo_finding_vadd(inventory, tag, input, NULL, format, args);

	va_end(args);
	if (ok)
		pgo_newest_finding(inventory)->severity = severity;
	return ok;
}

static bool raise_unprofiled(const struct judgement *j, const struct merge_input *input)
{
	const struct merge_link *link = j->link;
	const char *name = merge_input_name(link, input);

	if (is_inconclusive(j, input))
		return raise_as(j->inventory, PGO_SEVERITY_NOTE, PGO_TAG_UNPROFILED_INPUT, name,
				"none of its functions has a count, which in this kind of build "
				"may only mean that none ran");
	return pgo_finding_add(
		j->inventory, PGO_TAG_UNPROFILED_INPUT, name, NULL, "%s",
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

static bool raise_stale(const struct judgement *j, const struct merge_input *input)
{
	return pgo_finding_add(
		j->inventory, PGO_TAG_STALE_PROFILE, merge_input_name(j->link, input), NULL,
		"%" PRIu64 " of %" PRIu64 " functions found no usable profile, such "
		"as %s; train again on the current source",
		input->evidence.missing, input->evidence.counted, example_of_missing(input));
}

#define LEFT_OVER \
	"%s, but is linked with profile-optimised code; rebuild it without instrumentation"

static bool judge_input(const struct judgement *j, const struct merge_input *input)
{
	const struct merge_link *link = j->link;
	enum pgo_status status = status_of(j, input);

	j->inventory->inputs.items[input->number].status = status;
	if (!has_profile(j))
		return true;
	if (status == PGO_STATUS_INSTRUMENTED)
		return j->training ||
		       pgo_finding_add(j->inventory, PGO_TAG_INSTRUMENTED_CODE,
				       merge_input_name(link, input), input->first_function,
				       LEFT_OVER, input->evidence.instrumentation);
	if (!pgo_status_is_lacking(status) || j->training || is_collected(link, input))
		return true;
	return status == PGO_STATUS_STALE ? raise_stale(j, input) : raise_unprofiled(j, input);
}

/* A global function of the output that no input defines. */
static bool has_foreign_function(const struct merge_link *link)
{
	const struct merge_input *input;

	for (size_t i = 1; i < link->output->obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &link->output->obj->symbols.items[i];

		if (symbol->type == STT_FUNC && symbol->section && symbol->size &&
		    symbol->binding != STB_LOCAL &&
		    !merge_prevailing(link->resolution, merge_name_hash(symbol->name), &input))
			return true;
	}
	return false;
}

static bool lto_lacks_counts(const struct judgement *j)
{
	const struct merge_link *link = j->link;
	bool any_generated = false, any_code = false;

	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		if (input->generated && input->evidence.counted)
			return false;
		any_generated |= input->generated;
		any_code |= input->generated && input->code_bytes;
	}
	for (size_t i = 0; i < link->output->records.count; i++)
		if (link->attribution->origins[i].unseen)
			return !link->output->inventory->functions.items[i].entry_count.known;
	if (any_generated)
		return any_code;
	return has_foreign_function(link) || (link->output->stripped && !j->all.counted);
}

static enum pgo_status whole_status(const struct judgement *j)
{
	enum pgo_status status = pgo_status_of(&j->all, j->sampled);

	if (j->any_instrumented || j->link->output->evidence.instrumentation)
		return PGO_STATUS_INSTRUMENTED;
	if (status != PGO_STATUS_STALE)
		return status;
	/* Whole inputs without a profile do not make the others' stale. */
	return pgo_status_of(&j->ran, j->sampled) == PGO_STATUS_STALE ? status
								      : PGO_STATUS_PROFILED;
}

static bool judge_whole(const struct judgement *j)
{
	const struct merge_link *link = j->link;
	struct pgo_inventory *inventory = j->inventory;
	enum pgo_status status = inventory->totals.status = whole_status(j);

	if (status == PGO_STATUS_INSTRUMENTED)
		return j->any_instrumented || j->training ||
		       pgo_finding_add(inventory, PGO_TAG_INSTRUMENTED_CODE, NULL, NULL,
				       "%s, yet other code in it is profile-optimised; link-time "
				       "optimisation hides which input is instrumented",
				       link->output->evidence.instrumentation);
	if (inventory->damaged)
		return true;
	if (link->lto_flags && lto_lacks_counts(j))
		return raise_as(j->inventory, PGO_SEVERITY_WARNING, PGO_TAG_NO_METADATA, NULL,
				"the code from link-time optimisation has no entry counts, as the "
				"block map's flags must be given to the link: %s",
				link->lto_flags);
	return status == PGO_STATUS_STALE || pgo_status_judge(inventory, &j->all);
}

/*
 * The second round of context-sensitive PGO instruments optimised code. With LTO that happens
 * during the link, so functions that have counts and come from no input are no proof of a mixture.
 */
static bool is_training(const struct judgement *j)
{
	const struct merge_link *link = j->link;

	if (!j->any_instrumented && !link->output->evidence.instrumentation)
		return false;
	if (!has_profile(j))
		return true;
	return !j->ran.ran && !j->all.has_call_graph && j->unseen_ran &&
	       merge_output_may_be_context_sensitive(link->output);
}

bool merge_check_profiles(const struct merge_link *link, struct pgo_inventory *inventory)
{
	struct judgement j = { link, inventory };
	bool ok = gather(&j);

	j.training = is_training(&j);
	for (size_t i = 0; ok && i < link->selection->objects.count; i++)
		ok = judge_input(&j, link->selection->objects.items[i]);
	ok = ok && judge_whole(&j);
	pgo_map_deinit(&j.producers);
	return ok;
}
