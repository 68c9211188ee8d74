/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the best source for a file's inventory. */
#include "base/fail.h"
#include "elf/stored.h"
#include "rules/findings.h"
#include "rules/scan.h"

static bool load_map(struct pgo_object *obj, unsigned flags, struct pgo_inventory *inventory,
		     struct pgo_error *err)
{
	bool check = flags & PGO_LOAD_CHECK;
	/* The rules need names, and so does the status of an object. */
	struct pgo_scan scan = { .check = check,
				 .skip_names = (flags & PGO_LOAD_NO_NAMES) && !check &&
					       !pgo_object_is_relocatable(obj) };

	return pgo_scan_map(obj, &scan, inventory, err) &&
	       (!check || pgo_status_judge(inventory, &scan.tally) || pgo_fail_nomem(err));
}

/* The functions below set the inventory's source if they fill it. */
static bool load_note(const struct pgo_object *obj, struct pgo_inventory *inventory,
		      struct pgo_error *err)
{
	struct pgo_bytes note = pgo_object_note(obj, PGO_NOTE_OWNER, PGO_NOTE_TYPE);

	if (!note.data)
		return true;
	if (pgo_note_decode(note, &inventory->totals, err)) {
		inventory->source = PGO_SOURCE_NOTE;
		return true;
	}
	pgo_error_prefix(err, PGO_NOTE_SECTION);
	return pgo_finding_add_damage(inventory, NULL, err);
}

static bool load_stored(struct pgo_object *obj, struct pgo_inventory *inventory,
			struct pgo_error *err)
{
	struct pgo_meta meta;

	switch (pgo_stored_open(obj, true, &meta, err)) {
	case PGO_STORED_ABSENT:
		return obj->maps.count || load_note(obj, inventory, err);
	case PGO_STORED_OUTDATED:
		return pgo_finding_add(inventory, PGO_TAG_OUTDATED_METADATA, NULL, NULL, "%s",
				       err->message) ||
		       pgo_fail_nomem(err);
	case PGO_STORED_CURRENT:
		if (pgo_meta_decode(&meta, inventory, err))
			return true;
		pgo_inventory_deinit(inventory);
		pgo_error_prefix(err, PGO_META_SECTION);
		break;
	case PGO_STORED_UNREADABLE:
		break;
	}
	return pgo_finding_add_damage(inventory, NULL, err);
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
	bool ok = inventory || pgo_fail_nomem(err);

	if (ok && !(flags & PGO_LOAD_IGNORE_STORED))
		ok = load_stored(obj, inventory, err);
	if (ok && inventory->source == PGO_SOURCE_MAP)
		ok = load_map(obj, flags, inventory, err);
	if (ok)
		return inventory;
	pgo_inventory_destroy(inventory);
	return NULL;
}
