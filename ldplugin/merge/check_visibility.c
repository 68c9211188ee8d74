/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/check_visibility.h"

#include "merge/hashes.h"
#include "rules/findings.h"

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

static bool lto_lacks_counts(const struct merge_link *link)
{
	bool any_generated = false, any_code = false;

	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		if (input->generated && input->facts.tally.counted)
			return false;
		any_generated |= input->generated;
		any_code |= input->generated && input->code_bytes;
	}
	for (size_t i = 0; i < link->output->records.count; i++)
		if (link->attribution->origins[i].unseen)
			return !link->output->inventory->functions.items[i].entry_count.known;
	if (any_generated)
		return any_code;
	return has_foreign_function(link) ||
	       (link->output->stripped && !link->output->tally.counted);
}

/* Records can show that nobody wanted a map, or that this compiler cannot write one. */
static bool wants_lto_map(const struct merge_units *units)
{
	for (size_t i = 0; i < units->list.count; i++) {
		const struct pgo_unit *unit = units->list.items[i].unit;

		if ((unit->flags & PGO_UNIT_LTO) && unit->map == PGO_UNIT_MAP_ASKED &&
		    pgo_unit_has_profile(unit))
			return true;
	}
	return !units->lto_covered;
}

/* Why pgometa-as, though it ran, gave LTO's code no map; or NULL. */
static const char *lto_map_problem(const struct merge_link *link)
{
	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct pgo_units *units = &link->selection->objects.items[i]->facts.units;

		for (size_t u = 0; u < units->count; u++)
			if ((units->items[u].flags & PGO_UNIT_PARTITION) &&
			    units->items[u].map_problem)
				return units->items[u].map_problem;
	}
	return NULL;
}

bool merge_check_lto_map(const struct merge_link *link, const struct merge_units *units,
			 struct pgo_inventory *inventory, bool *ret)
{
	const char *problem = lto_map_problem(link);

	*ret = problem;
	if (problem)
		return pgo_finding_add(inventory, PGO_TAG_NO_BLOCK_MAP, NULL, NULL, "%s", problem);
	*ret = link->lto_flags && wants_lto_map(units) && lto_lacks_counts(link);
	if (!*ret)
		return true;
	if (!pgo_finding_add(inventory, PGO_TAG_NO_METADATA, NULL, NULL,
			     "the code from link-time optimisation has no entry counts"))
		return false;
	pgo_newest_finding(inventory)->severity = PGO_SEVERITY_WARNING;
	return pgo_finding_advise(inventory, "the block map's flags must be given to the link: %s",
				  link->lto_flags);
}

/* Counts the live functions whose record no input has under any name. */
static bool count_foreign_records(const struct merge_link *link, size_t *ret)
{
	const merge_input_list *objects = &link->selection->objects;
	struct pgo_map known = { 0 };
	bool ok = true;

	for (size_t i = 0; i < objects->count; i++)
		for (size_t c = 0; ok && c < objects->items[i]->copies.count; c++)
			ok = pgo_map_insert(&known, objects->items[i]->copies.items[c].fingerprint,
					    0, 0);
	for (size_t i = 0; ok && i < link->output->records.count; i++)
		*ret += link->attribution->origins[i].unseen &&
			pgo_function_is_live(&link->output->inventory->functions.items[i]) &&
			!pgo_map_find(&known, link->output->records.items[i].fingerprint, 0);
	pgo_map_deinit(&known);
	return ok;
}

static bool lacks_lto_objects(const struct merge_selection *selection)
{
	for (size_t i = 0; i < selection->objects.count; i++)
		if (selection->objects.items[i]->generated)
			return false;
	return selection->ir.count;
}

/* Nothing in the code from GCC's LTO shows which of its sources had a profile. */
static bool lacks_sources_of_partitions(const struct merge_link *link)
{
	for (size_t i = 0; !link->selection->ir.count && i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		if (input->generated && input->facts.gcc.functions)
			return true;
	}
	return false;
}

/* LTO that ran before this link, under -r or in collect2, kept none of its sources' records. */
static bool has_earlier_partition(const merge_input_list *inputs)
{
	for (size_t i = 0; i < inputs->count; i++) {
		const struct merge_input *input = inputs->items[i];

		for (size_t u = 0; !input->generated && u < input->facts.units.count; u++)
			if (input->facts.units.items[u].flags & PGO_UNIT_PARTITION)
				return true;
	}
	return false;
}

bool merge_check_hidden_inputs(const struct merge_link *link, struct pgo_inventory *inventory)
{
	const char *cure = link->hidden_cure;
	size_t foreign = 0;
	bool ok;

	if (!cure && lacks_lto_objects(link->selection))
		cure = "pass -flto to the link, and if the linker is lld, use a dynamically linked "
		       "one of release 19 or later";
	if (!cure && (has_earlier_partition(&link->selection->objects) ||
		      has_earlier_partition(&link->selection->ir)))
		cure = "give GCC's LTO objects to this link directly or in an archive, not through "
		       "-r, and link without -fno-use-linker-plugin";
	if (!cure && lacks_sources_of_partitions(link))
		cure = "link through pgometa-cc or pgometa-link";
	if (link->attribution->has_unseen && !inventory->damaged &&
	    !count_foreign_records(link, &foreign))
		return false;
	if (foreign)
		ok = pgo_finding_add(
			inventory, PGO_TAG_CANNOT_JUDGE, NULL, NULL,
			"%zu of its functions came from objects that the linker did not show, "
			"such as those of link-time optimisation",
			foreign);
	else if (cure)
		ok = pgo_finding_add(inventory, PGO_TAG_CANNOT_JUDGE, NULL, NULL,
				     "the linker did not show all of its inputs");
	else
		return true;
	if (!ok)
		return false;
	pgo_newest_finding(inventory)->severity = PGO_SEVERITY_WARNING;
	return pgo_finding_advise(inventory, "%s",
				  cure ? cure : "link through pgometa-cc or pgometa-link");
}
