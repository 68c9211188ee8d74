/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/check_inferred.h"

#include <inttypes.h>

#include "merge/hashes.h"
#include "rules/findings.h"

bool merge_inference_init(struct merge_inference *inference, const struct merge_link *link,
			  const struct merge_units *units)
{
	*inference = (struct merge_inference){ link, units };
	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		if (input->generated && input->facts.tally.instrumentation)
			inference->unseen_ran += input->facts.tally.ran;
		if (input->runtime || input->facts.tally.instrumentation)
			continue;
		if (input->producer && input->facts.tally.counted &&
		    !pgo_map_insert(&inference->producers, merge_name_hash(input->producer), 0, 0))
			return false;
		if (units->covered[i])
			continue;
		pgo_status_tally_add(&inference->all, &input->facts.tally);
		if (input->facts.tally.ran)
			pgo_status_tally_add(&inference->ran, &input->facts.tally);
	}
	for (size_t i = 0; !units->lto_covered && i < link->output->records.count; i++) {
		struct pgo_count count = link->output->inventory->functions.items[i].entry_count;

		if (link->attribution->origins[i].unseen) {
			inference->all.counted += count.known;
			inference->unseen_ran += count.value != 0;
		}
	}
	if (!units->lto_covered)
		inference->all.ran += inference->unseen_ran;
	inference->sampled = pgo_status_tally_suggests_sampling(&inference->all);
	return true;
}

void merge_inference_deinit(struct merge_inference *inference)
{
	pgo_map_deinit(&inference->producers);
}

/* The same compiler made it, and it shows neither a map nor any sign of a profile. */
static bool lost_its_flags(const struct merge_inference *inference, const struct merge_input *input)
{
	return input->code_bytes && !input->generated && !input->inventory.damaged &&
	       !input->copies.count && !input->sorted_by_heat &&
	       !input->facts.tally.has_call_graph && input->producer &&
	       pgo_map_find(&inference->producers, merge_name_hash(input->producer), 0);
}

/* An object without branches does not show how it was compiled, so the others speak for it. */
static bool may_be_unoptimized(const struct merge_inference *inference,
			       const struct merge_input *input)
{
	return pgo_status_tally_is_unoptimized(&inference->ran) &&
	       (!input->facts.tally.branches ||
		pgo_status_tally_is_unoptimized(&input->facts.tally));
}

static enum pgo_status status_of(const struct merge_inference *inference,
				 const struct merge_input *input, bool has_profile)
{
	enum pgo_status status = pgo_status_of(
		&input->facts.tally, inference->sampled || may_be_unoptimized(inference, input));

	if (input->runtime && (status == PGO_STATUS_UNPROFILED || status == PGO_STATUS_STALE))
		return PGO_STATUS_NO_METADATA;
	if (status == PGO_STATUS_NO_METADATA && !input->runtime && has_profile &&
	    lost_its_flags(inference, input))
		return PGO_STATUS_UNPROFILED;
	return status;
}

/* Whether an object that was given the profile could look just like this one. */
static bool is_inconclusive(const struct merge_inference *inference,
			    const struct merge_input *input)
{
	const struct pgo_status_tally *tally = &input->facts.tally;

	if (!tally->counted)
		return false;
	return inference->sampled ||
	       (tally->doubtful && !tally->missing && inference->ran.doubtful) ||
	       may_be_unoptimized(inference, input);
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

static bool raise_unprofiled(const struct merge_inference *inference,
			     const struct merge_input *input, struct pgo_inventory *inventory)
{
	const struct merge_link *link = inference->link;
	const char *name = merge_input_name(link, input);

	if (is_inconclusive(inference, input))
		return raise_as(inventory, PGO_SEVERITY_NOTE, PGO_TAG_UNPROFILED_INPUT, name,
				"none of its functions has a count, which in this kind of build "
				"may only mean that none ran");
	return pgo_finding_add(
		inventory, PGO_TAG_UNPROFILED_INPUT, name, NULL, "%s",
		input->facts.tally.counted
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

static bool raise_stale(const struct merge_inference *inference, const struct merge_input *input,
			struct pgo_inventory *inventory)
{
	return pgo_finding_add(
		inventory, PGO_TAG_STALE_PROFILE, merge_input_name(inference->link, input), NULL,
		"%" PRIu64 " of %" PRIu64 " functions found no usable profile, such "
		"as %s; train again on the current source",
		input->facts.tally.missing, input->facts.tally.counted, example_of_missing(input));
}

static bool judge_input(const struct merge_inference *inference, const struct merge_input *input,
			bool has_profile, struct pgo_inventory *inventory)
{
	enum pgo_status status = status_of(inference, input, has_profile);

	inventory->inputs.items[input->number].status = status;
	if (!has_profile || (status != PGO_STATUS_STALE && status != PGO_STATUS_UNPROFILED) ||
	    merge_is_collected(inference->link, input))
		return true;
	return status == PGO_STATUS_STALE ? raise_stale(inference, input, inventory)
					  : raise_unprofiled(inference, input, inventory);
}

bool merge_check_inferred(const struct merge_inference *inference, bool has_profile,
			  struct pgo_inventory *inventory)
{
	const merge_input_list *objects = &inference->link->selection->objects;

	for (size_t i = 0; i < objects->count; i++)
		if (!inference->units->covered[i] &&
		    !judge_input(inference, objects->items[i], has_profile, inventory))
			return false;
	return true;
}

enum pgo_status merge_inferred_status(const struct merge_inference *inference)
{
	enum pgo_status status = pgo_status_of(&inference->all, inference->sampled);

	if (status != PGO_STATUS_STALE)
		return status;
	/* Whole inputs without a profile do not make the others' stale. */
	return pgo_status_of(&inference->ran, inference->sampled) == PGO_STATUS_STALE
		       ? status
		       : PGO_STATUS_PROFILED;
}
