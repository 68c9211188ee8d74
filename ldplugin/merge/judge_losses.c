/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds functions that reached the output without their records. */
#include <inttypes.h>

#include "merge/label.h"
#include "merge/state.h"
#include "rules/findings.h"

struct loss {
	uint64_t functions;
	const char *example;
};

/* Maps the labels of static functions that have no twin to their inputs. */
static bool find_orphans(const struct merge *merge, struct pgo_map *orphans)
{
	for (size_t i = 0; i < merge->inputs.count; i++) {
		const struct merge_input *input = merge->inputs.items[i];

		for (size_t c = 0; c < input->copies.count; c++) {
			const struct merge_copy *copy = &input->copies.items[c];

			if (copy->local && copy->twin == PGO_NO_INDEX && !copy->contested &&
			    !pgo_map_insert(orphans, copy->label, 0, i))
				return false;
		}
	}
	return true;
}

/*
 * The input that had a record for a global name, or PGO_NO_INDEX. A weak name may have gone to a
 * copy that we never saw, such as one from GCC's LTO.
 */
static uint32_t recorded_in(const struct merge *merge, const char *name)
{
	struct merge_input *input;
	const struct merge_definition *winner = merge_winner(merge, merge_label(name), &input);

	return winner && !winner->weak && winner->function != PGO_NO_INDEX ? input->number
									   : PGO_NO_INDEX;
}

/* ICF can fold a function into one that never had a record, so all its names must have had one. */
static uint32_t owner_of(const struct merge *merge, const struct pgo_map *orphans, uint32_t first)
{
	const struct pgo_object *obj = merge->output;
	uint32_t owner = PGO_NO_INDEX;

	for (uint32_t i = first; i; i = obj->symbols.items[i].next_alias) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];
		const uint64_t *orphan =
			symbol->binding == STB_LOCAL
				? pgo_map_find(orphans, merge_local_label(obj, symbol), 0)
				: NULL;

		/* A static function can bear the name of another input's global one. */
		if (!orphan && *pgo_map_find(&merge->symbols, merge_label(symbol->name), 0) != i)
			return PGO_NO_INDEX;
		owner = orphan ? (uint32_t)*orphan : recorded_in(merge, symbol->name);
		if (owner == PGO_NO_INDEX)
			break;
	}
	return owner;
}

static void count_losses(const struct merge *merge, const struct pgo_map *orphans,
			 struct loss *losses)
{
	const struct pgo_object *obj = merge->output;

	for (uint32_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->type != STT_FUNC || !symbol->size ||
		    pgo_map_find(&merge->entries, symbol->value, 0) ||
		    pgo_symbol_at(obj, 0, symbol->value) != i)
			continue;

		uint32_t owner = owner_of(merge, orphans, i);

		if (owner != PGO_NO_INDEX && !losses[owner].functions++)
			losses[owner].example = symbol->name;
	}
}

/* A stripped program does not show which functions live, but "main" does. */
static void count_lost_main(const struct merge *merge, struct loss *losses)
{
	struct merge_input *input;
	const struct merge_definition *start = merge_winner(merge, merge_label("main"), &input);
	bool program =
		merge->output->type == ET_EXEC || pgo_section_named(merge->output, ".interp");

	if (!merge->stripped || !program || !start || start->function == PGO_NO_INDEX)
		return;

	const struct merge_copy *copy = &input->copies.items[start->function];

	if (copy->twin == PGO_NO_INDEX &&
	    !pgo_map_find(&merge->unexplained, copy->fingerprint, 0) &&
	    !losses[input->number].functions)
		losses[input->number] = (struct loss){ 1, "main" };
}

bool merge_judge_losses(struct merge *merge)
{
	if (merge->inventory.damaged || merge->lto_lacks_map)
		return true;

	struct loss *losses = calloc(merge->inputs.count + 1, sizeof(*losses));
	struct pgo_map orphans = { 0 };
	bool ok = losses && find_orphans(merge, &orphans);

	if (ok) {
		count_losses(merge, &orphans, losses);
		count_lost_main(merge, losses);
	}
	for (size_t i = 0; ok && i < merge->inputs.count; i++)
		ok = !losses[i].functions ||
		     pgo_finding_add(
			     &merge->inventory, PGO_TAG_LOST_RECORDS,
			     merge->inventory.inputs.items[i].name, losses[i].example,
			     "the output has its code but not its record (%" PRIu64
			     " lost from this input in all); if the input comes from \"ld -r\", "
			     "link its objects directly or from an archive",
			     losses[i].functions);
	pgo_map_free(&orphans);
	free(losses);
	return ok;
}
