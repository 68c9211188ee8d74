/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds functions that reached the output without their records. */
#include <inttypes.h>

#include "merge/hashes.h"
#include "merge/link.h"
#include "rules/findings.h"

struct loss {
	uint64_t functions;
	const char *example;
};

/* Maps the name hashes of static functions that the output lacks to their inputs. */
static bool find_unmatched(const struct merge_link *link, struct pgo_map *unmatched)
{
	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		for (uint32_t c = 0; c < input->copies.count; c++) {
			const struct merge_copy *copy = &input->copies.items[c];
			struct merge_destination destination =
				merge_destination(link->attribution, input, c);

			if (copy->local && destination.function == PGO_NO_INDEX &&
			    !destination.contested &&
			    !pgo_map_insert(unmatched, copy->name_hash, 0, i))
				return false;
		}
	}
	return true;
}

/*
 * The input that had a record for a global name, or PGO_NO_INDEX. A weak name may have gone to a
 * copy that we never saw, such as one from GCC's LTO.
 */
static uint32_t recorded_in(const struct merge_link *link, const char *name)
{
	const struct merge_input *input;
	const struct merge_definition *prevailing =
		merge_prevailing(link->resolution, merge_name_hash(name), &input);

	return prevailing && !prevailing->weak && prevailing->function != PGO_NO_INDEX
		       ? input->number
		       : PGO_NO_INDEX;
}

/* ICF can fold a function into one that never had a record, so all its names must have had one. */
static uint32_t owner_of(const struct merge_link *link, const struct pgo_map *unmatched,
			 uint32_t first)
{
	const struct pgo_object *obj = link->output->obj;
	uint32_t owner = PGO_NO_INDEX;

	for (uint32_t i = first; i; i = obj->symbols.items[i].next_alias) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];
		const uint64_t *named =
			pgo_map_find(&link->output->symbols, merge_name_hash(symbol->name), 0);

		/* An assembler's label is no name of the function. */
		if (!named)
			continue;

		const uint64_t *local =
			symbol->binding == STB_LOCAL
				? pgo_map_find(unmatched, merge_local_name_hash(obj, symbol), 0)
				: NULL;

		/* A static function can bear the name of another input's global one. */
		if (!local && *named != i)
			return PGO_NO_INDEX;
		owner = local ? (uint32_t)*local : recorded_in(link, symbol->name);
		if (owner == PGO_NO_INDEX)
			break;
	}
	return owner;
}

static void count_losses(const struct merge_link *link, const struct pgo_map *unmatched,
			 struct loss *losses)
{
	const struct pgo_object *obj = link->output->obj;

	for (uint32_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->type != STT_FUNC || !symbol->size ||
		    merge_output_function_at(link->output, i) != PGO_NO_INDEX ||
		    pgo_symbol_at(obj, 0, symbol->value) != i)
			continue;

		uint32_t owner = owner_of(link, unmatched, i);

		if (owner != PGO_NO_INDEX && !losses[owner].functions++)
			losses[owner].example = symbol->name;
	}
}

/* A stripped program does not show which functions live, but "main" does. */
static void count_lost_main(const struct merge_link *link, struct loss *losses)
{
	const struct merge_input *input;
	const struct merge_definition *start =
		merge_prevailing(link->resolution, merge_name_hash("main"), &input);

	if (!link->output->stripped || !merge_output_is_executable(link->output) || !start ||
	    start->function == PGO_NO_INDEX)
		return;

	const struct merge_copy *copy = &input->copies.items[start->function];

	if (merge_destination(link->attribution, input, start->function).function == PGO_NO_INDEX &&
	    !pgo_map_find(&link->attribution->unexplained, copy->fingerprint, 0) &&
	    !losses[input->number].functions)
		losses[input->number] = (struct loss){ 1, "main" };
}

/* A compiler gives each section of code a map of its own, and only "ld -r" joins them. */
static bool has_joined_maps(const struct merge_input *input)
{
	const struct pgo_function *functions = input->inventory.functions.items;

	for (size_t i = 1; i < input->copies.count; i++)
		if (functions[i].map == functions[i - 1].map &&
		    input->copies.items[i].section != input->copies.items[i - 1].section)
			return true;
	return false;
}

#define KEEP_THE_MAP "see that the linker script does not discard .llvm_bb_addr_map"

static bool raise_losses(const struct merge_link *link, const struct loss *losses,
			 struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		if (!losses[i].functions)
			continue;

		bool joined = has_joined_maps(input);

		if (!joined && !link->output->obj->maps.count)
			return pgo_finding_add(inventory, PGO_TAG_LOST_RECORDS, NULL, NULL,
					       "its inputs have block maps, and it has none") &&
			       pgo_finding_advise(inventory, KEEP_THE_MAP);
		if (!pgo_finding_add(inventory, PGO_TAG_LOST_RECORDS, merge_input_name(link, input),
				     losses[i].example,
				     "the output has its code but not its record (%" PRIu64
				     " lost from this input in all)",
				     losses[i].functions) ||
		    !pgo_finding_advise(
			    inventory, "%s",
			    joined ? "the input comes from \"ld -r\", so link its objects "
				     "directly or from an archive"
				   : KEEP_THE_MAP))
			return false;
	}
	return true;
}

bool merge_check_lost_records(const struct merge_link *link, struct pgo_inventory *inventory)
{
	if (inventory->damaged ||
	    (link->lto_flags && pgo_inventory_has(inventory, PGO_TAG_NO_METADATA)))
		return true;

	struct loss *losses = calloc(link->selection->objects.count + 1, sizeof(*losses));
	struct pgo_map unmatched = { 0 };
	bool ok = losses && find_unmatched(link, &unmatched);

	if (ok) {
		count_losses(link, &unmatched, losses);
		count_lost_main(link, losses);
		ok = raise_losses(link, losses, inventory);
	}
	pgo_map_deinit(&unmatched);
	free(losses);
	return ok;
}
