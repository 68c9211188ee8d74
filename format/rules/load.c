/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the best source for a file's inventory. */
#include <inttypes.h>

#include "base/fail.h"
#include "elf/bolt.h"
#include "elf/stored.h"
#include "rules/findings.h"
#include "rules/lost_functions.h"
#include "rules/scan.h"
#include "rules/suspect_counts.h"
#include "rules/training.h"
#include "rules/units.h"
#include "rules/unrecorded.h"

/* An object is judged as if it were linked alone. Here and below, false means lack of memory. */
static bool judge_units(const struct pgo_facts *facts, struct pgo_inventory *inventory)
{
	const struct pgo_status_tally *tally = &facts->tally;
	struct pgo_linked_units units = { calloc(facts->units.count, sizeof(*units.items)),
					  facts->units.count };
	bool moved = false;

	if (!units.items)
		return false;
	for (size_t i = 0; i < units.count; i++) {
		const struct pgo_unit *unit = &facts->units.items[i];

		units.items[i] = (struct pgo_linked_unit){
			.unit = unit,
			.instrumented = unit->flags & PGO_UNIT_INSTRUMENTED,
			.has_code = tally->counted || unit->functions.count,
			.counted = tally->counted,
			.ran = tally->ran || tally->has_call_graph,
		};
	}

	bool ok = pgo_units_weigh(&units, inventory);

	for (size_t i = 0; i < units.count; i++)
		moved |= units.items[i].moved;
	inventory->totals.lacks_outcomes = !facts->recorded && tally->ran;
	inventory->totals.status =
		tally->instrumentation ? PGO_STATUS_INSTRUMENTED
				       : pgo_status_join(inventory->totals.status, units.status);
	ok = ok &&
	     pgo_units_check(&units, pgo_status_shows_profile(inventory->totals.status),
			     inventory) &&
	     pgo_lost_functions_check(inventory, moved);
	pgo_inventory_tally(inventory);
	free(units.items);
	return ok;
}

static bool judge_file(struct pgo_object *obj, const struct pgo_facts *facts, bool check,
		       struct pgo_inventory *inventory)
{
	const struct pgo_status_tally *tally = &facts->tally;
	bool linked = !pgo_object_is_relocatable(obj);
	size_t unchecked = inventory->findings.count;

	if (check && inventory->totals.status == PGO_STATUS_STALE &&
	    !(pgo_finding_add(inventory, PGO_TAG_STALE_PROFILE, NULL, NULL,
			      "%" PRIu64 " of %" PRIu64 " functions found no usable profile",
			      tally->missing, tally->counted) &&
	      pgo_finding_advise(inventory, PGO_STALE_ADVICE)))
		return false;
	if (facts->units.count && !judge_units(facts, inventory))
		return false;
	if (linked ? !pgo_unrecorded_measure_unmapped(obj, inventory)
		   : !facts->units.count && !pgo_unrecorded_check_object(tally, inventory))
		return false;
	if (check)
		return pgo_units_check_status(inventory, tally->instrumentation) &&
		       (!linked || pgo_training_check(inventory));
	inventory->findings.count = unchecked;
	return true;
}

static bool load_map(struct pgo_object *obj, unsigned flags, struct pgo_inventory *inventory,
		     struct pgo_error *err)
{
	bool check = flags & PGO_LOAD_CHECK;
	/* The rules need names, and so does the status of an object. */
	struct pgo_scan scan = { .check = check,
				 .skip_names = (flags & PGO_LOAD_NO_NAMES) && !check &&
					       !pgo_object_is_relocatable(obj) };
	bool ok = pgo_scan_map(obj, &scan, inventory, err);

	if (ok && !judge_file(obj, &scan.facts, check, inventory))
		ok = pgo_fail_nomem(err);
	pgo_facts_deinit(&scan.facts);
	return ok;
}

/* The functions below set the inventory's source if they fill it. */
static bool load_note(const struct pgo_object *obj, struct pgo_inventory *inventory,
		      struct pgo_error *err)
{
	struct pgo_bytes note = pgo_object_note(obj, PGO_NOTE_OWNER, PGO_NOTE_TYPE);

	if (!note.data)
		return true;
	if (pgo_note_decode_inventory(note, inventory, err))
		return true;
	pgo_inventory_deinit(inventory);
	pgo_error_prefix(err, PGO_NOTE_SECTION);
	return pgo_finding_add_damage(inventory, NULL, err);
}

static bool settle_old_counts(struct pgo_object *obj, struct pgo_inventory *inventory,
			      struct pgo_error *err)
{
	if (inventory->counts_settled ||
	    pgo_counts_redo(obj, inventory, &(struct pgo_count_limits){ 0 }))
		return true;
	return pgo_fail_nomem(err);
}

static bool load_stored(struct pgo_object *obj, struct pgo_inventory *inventory,
			struct pgo_error *err)
{
	struct pgo_meta meta;

	switch (pgo_stored_open(obj, true, &meta, err)) {
	case PGO_STORED_ABSENT:
		return obj->maps.count || load_note(obj, inventory, err);
	case PGO_STORED_OUTDATED:
		if (!pgo_finding_add(inventory, PGO_TAG_OUTDATED_METADATA, NULL, NULL, "%s",
				     err->message))
			return pgo_fail_nomem(err);
		return true;
	case PGO_STORED_CURRENT:
		if (pgo_meta_decode(&meta, inventory, err))
			return settle_old_counts(obj, inventory, err);
		pgo_inventory_deinit(inventory);
		pgo_error_prefix(err, PGO_META_SECTION);
		break;
	case PGO_STORED_UNREADABLE:
		break;
	}
	return pgo_finding_add_damage(inventory, NULL, err);
}

/* A sound build may end with BOLT, so this is only a note. */
static bool note_bolt(const struct pgo_object *obj, struct pgo_inventory *inventory,
		      struct pgo_error *err)
{
	if ((inventory->source == PGO_SOURCE_MAP && !obj->maps.count) || !pgo_bolt_section(obj) ||
	    pgo_inventory_has(inventory, PGO_TAG_OUTDATED_METADATA))
		return true;
	if (!pgo_finding_add(inventory, PGO_TAG_OUTDATED_METADATA, NULL, NULL,
			     "BOLT has rewritten the file since the link, so the verdict, the "
			     "counts and the addresses are those of the code before BOLT"))
		return pgo_fail_nomem(err);
	pgo_newest_finding(inventory)->severity = PGO_SEVERITY_NOTE;
	return true;
}

struct pgo_inventory *pgo_inventory_load(struct pgo_object *obj, unsigned flags,
					 struct pgo_error *err)
{
	if (flags & ~(unsigned)(PGO_LOAD_CHECK | PGO_LOAD_IGNORE_STORED | PGO_LOAD_NO_NAMES)) {
		pgo_error_set(err, PGO_E_VERSION, "load flags 0x%x are newer than this library",
			      flags);
		return NULL;
	}

	struct pgo_inventory *inventory = calloc(1, sizeof(*inventory));

	if (!inventory) {
		pgo_fail_nomem(err);
		return NULL;
	}

	bool ok = (flags & PGO_LOAD_IGNORE_STORED) || load_stored(obj, inventory, err);

	if (ok && inventory->source == PGO_SOURCE_MAP)
		ok = load_map(obj, flags, inventory, err);
	if (ok && note_bolt(obj, inventory, err))
		return inventory;
	pgo_inventory_destroy(inventory);
	return NULL;
}
