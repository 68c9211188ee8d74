/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/facts.h"

#include "elf/symbols.h"
#include "elf/units.h"
#include "producers/recorded.h"

/* "ld -r" can join objects that have a record with objects that have none. */
static size_t count_sources(const struct pgo_object *obj)
{
	size_t count = 0;

	for (size_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		/* GNU ld adds such symbols itself, with an object's name or with none. */
		count += symbol->type == STT_FILE && *symbol->name &&
			 !pgo_ends_with(symbol->name, ".o");
	}
	return count;
}

bool pgo_facts_init(struct pgo_facts *facts, struct pgo_object *obj, struct pgo_error *err)
{
	*facts = (struct pgo_facts){ 0 };
	if (obj->maps.count && !pgo_gcc_functions_load(obj, err))
		return false;
	if (!pgo_object_is_relocatable(obj))
		return true;
	if (!pgo_object_units(obj, &facts->units, err))
		return false;
	if (!facts->units.count)
		return true;
	if (!pgo_symbols_load(obj, err))
		return false;
	facts->recorded = count_sources(obj) <= facts->units.count;
	return true;
}

void pgo_facts_deinit(struct pgo_facts *facts)
{
	pgo_units_deinit(&facts->units);
}

void pgo_facts_observe(struct pgo_facts *facts, const struct pgo_object *obj,
		       const struct pgo_record *record, struct pgo_function *function)
{
	if (!record->entry_count.known)
		return;
	facts->tally.counted++;
	if (record->entry_count.value) {
		facts->tally.ran++;
		function->outcome = PGO_OUTCOME_RAN;
	}
	if (record->from_gcc) {
		pgo_gcc_observe(&facts->gcc, obj, record, function);
		facts->tally.cold += function->outcome == PGO_OUTCOME_NEVER_RAN;
	} else if (!facts->recorded) {
		pgo_infer_observe(&facts->tally, obj, record, function);
	}
}

static bool finish_unrecorded(struct pgo_facts *facts, struct pgo_object *obj,
			      struct pgo_inventory *inventory)
{
	uint64_t stale = pgo_gcc_count_stale(&facts->gcc);

	if (!pgo_infer_finish(&facts->tally, obj, inventory))
		return false;
	if (stale && pgo_status_shows_profile(inventory->totals.status)) {
		facts->tally.missing += stale;
		inventory->totals.status = PGO_STATUS_STALE;
	}
	return true;
}

static bool apply_units(const struct pgo_facts *facts, struct pgo_inventory *inventory)
{
	struct pgo_unit_index index = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < facts->units.count; i++)
		ok = pgo_unit_index_add(&index, &facts->units.items[i]);
	for (size_t i = 0; ok && i < inventory->functions.count; i++) {
		struct pgo_function *function = &inventory->functions.items[i];

		function->outcome = pgo_unit_index_find(&index, function, facts->recorded).outcome;
	}
	pgo_unit_index_deinit(&index);
	return ok;
}

bool pgo_facts_finish(struct pgo_facts *facts, struct pgo_object *obj,
		      struct pgo_inventory *inventory)
{
	if (!facts->recorded && !finish_unrecorded(facts, obj, inventory))
		return false;
	if (facts->units.count && !apply_units(facts, inventory))
		return false;
	for (size_t i = 0; i < inventory->functions.count; i++)
		pgo_function_set_outcome(&inventory->functions.items[i],
					 inventory->functions.items[i].outcome);
	return true;
}
