/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/unrecorded.h"

#include <inttypes.h>

#include "elf/symbols.h"
#include "producers/rust.h"
#include "rules/findings.h"
#include "rules/lost_functions.h"

enum {
	/* A smaller gap between two functions is padding. */
	LEAST_GAP = 64,
	/* Gaps below this part of the code cannot show in a share, and save reading the symbols. */
	NEGLIGIBLE_PART = 2000
};

void pgo_suspicion_add_callee(struct pgo_suspicion *suspicion, const char *name, uint64_t calls)
{
	if (!suspicion->called++ || calls > suspicion->calls) {
		suspicion->callee = name;
		suspicion->calls = calls;
	}
}

static bool raise_note(const struct pgo_suspicion *s, struct pgo_inventory *inventory)
{
	bool ok;

	if (s->whole)
		ok = pgo_finding_add(inventory, PGO_TAG_UNPROFILED_INPUT, s->input, NULL,
				     "it shows no profile, which may only mean that its code is "
				     "exempt or never ran");
	else
		ok = pgo_finding_add(
			inventory, PGO_TAG_STALE_PROFILE, s->input, s->example,
			"%" PRIu64 " of the object's functions, this among them, show no "
			"profile, which may only mean that they are exempt or never ran",
			s->functions);
	if (!ok)
		return false;
	pgo_newest_finding(inventory)->severity = PGO_SEVERITY_NOTE;
	return pgo_finding_advise(inventory, "compile it with pgometa-cc to find out");
}

static bool raise_unprofiled(const struct pgo_suspicion *s, struct pgo_inventory *inventory)
{
	const char *lacks = s->unmapped ? "neither a profile nor a block map" : "no profile";
	bool ok;

	if (s->called)
		ok = pgo_finding_add(
			inventory, PGO_TAG_UNPROFILED_INPUT, s->input, NULL,
			"it has %s, while other inputs do, and its function %s is called", lacks,
			s->callee);
	else
		ok = pgo_finding_add(inventory, PGO_TAG_UNPROFILED_INPUT, s->input, NULL,
				     "it has %s, while other inputs do, and has %" PRIu64
				     " bytes of code",
				     lacks, s->bytes);
	return ok &&
	       pgo_finding_advise(
		       inventory, "%s",
		       s->unmapped ? "compile it with the same -fprofile-use and " PGO_MAP_FLAGS
				   : "compile it with the same -fprofile-use, or train again if it "
				     "is new or has changed; pgometa-cc tells which");
}

static bool raise_stale(const struct pgo_suspicion *s, struct pgo_inventory *inventory)
{
	bool ok;

	if (s->called == 1)
		ok = pgo_finding_add(inventory, PGO_TAG_STALE_PROFILE, s->input, s->callee,
				     "it has no profile, though code that ran calls it");
	else if (s->called)
		ok = pgo_finding_add(inventory, PGO_TAG_STALE_PROFILE, s->input, s->callee,
				     "it and %" PRIu64
				     " more have no profile, though code that ran "
				     "calls them",
				     s->called - 1);
	else
		ok = pgo_finding_add(inventory, PGO_TAG_STALE_PROFILE, s->input, NULL,
				     "%" PRIu64
				     " bytes of its functions have no profile, such as %s",
				     s->bytes, s->example ? s->example : "one without a name");
	return ok && pgo_finding_advise(inventory,
					"train again if the source has changed, or give the source "
					"-fprofile-use if it lacks that; pgometa-cc tells which");
}

bool pgo_suspicion_raise(const struct pgo_suspicion *suspicion, struct pgo_inventory *inventory)
{
	if (!pgo_suspicion_is_proven(suspicion))
		return raise_note(suspicion, inventory);
	return suspicion->whole ? raise_unprofiled(suspicion, inventory)
				: raise_stale(suspicion, inventory);
}

static bool list_callees(const struct pgo_status_tally *tally, struct pgo_inventory *inventory,
			 struct pgo_suspicion *suspicion)
{
	bool *listed = calloc(inventory->functions.count + 1, sizeof(*listed));
	bool ok = listed;

	for (size_t i = 0; ok && i < inventory->calls.count; i++) {
		const struct pgo_call *call = &inventory->calls.items[i];
		const struct pgo_function *callee =
			pgo_inventory_function(inventory, call->callee_function);

		if (!callee || callee->outcome != PGO_OUTCOME_ABSENT || !callee->name ||
		    listed[call->callee_function] ||
		    !pgo_call_is_sure(inventory, call, pgo_status_tally_is_sparse(tally)))
			continue;
		listed[call->callee_function] = true;
		pgo_suspicion_add_callee(suspicion, callee->name, call->weight);
		ok = pgo_vec_push(&inventory->lost, (struct pgo_lost_function){ callee->name });
	}
	free(listed);
	return ok;
}

bool pgo_unrecorded_check_object(const struct pgo_status_tally *tally,
				 struct pgo_inventory *inventory)
{
	struct pgo_suspicion suspicion = {
		.functions = tally->missing,
		.bytes = tally->missing_bytes,
		.large = tally->missing_bytes >= PGO_TELLING_BYTES &&
			 !pgo_status_tally_is_sparse(tally),
	};

	if (inventory->totals.status != PGO_STATUS_PROFILED || !tally->missing || tally->sampled)
		return true;
	for (size_t i = 0; !suspicion.example && i < inventory->functions.count; i++)
		if (inventory->functions.items[i].outcome == PGO_OUTCOME_ABSENT)
			suspicion.example = inventory->functions.items[i].name;
	if (!list_callees(tally, inventory, &suspicion))
		return false;
	if (pgo_suspicion_is_proven(&suspicion))
		inventory->totals.status = PGO_STATUS_STALE;
	inventory->totals.lost_functions = inventory->lost.count;
	return pgo_suspicion_raise(&suspicion, inventory);
}

static bool has_notable_gaps(const struct pgo_object *obj, const struct pgo_inventory *inventory)
{
	uint64_t code = 0, covered = 0, end = 0;

	for (size_t i = 0; i < obj->code.count; i++)
		code = pgo_add_sat(code, obj->sections[obj->code.items[i]].size);
	for (size_t i = 0; i < inventory->extents.count; i++) {
		const struct pgo_extent *extent = &inventory->extents.items[i];

		covered += extent->size +
			   (extent->address - end < LEAST_GAP ? extent->address - end : 0);
		end = extent->address + extent->size;
	}
	return covered < code - code / NEGLIGIBLE_PART;
}

static int ends_before(const void *item, const void *address)
{
	const struct pgo_extent *extent = item;

	return extent->address + extent->size <= *(const uint64_t *)address ? -1 : 1;
}

/* The toolchain's runtimes take names that are reserved for them. */
static bool is_users_function(const struct pgo_symbol *symbol)
{
	return symbol->type == STT_FUNC && symbol->section &&
	       (symbol->name[0] != '_' || symbol->name[1] == 'Z' || symbol->name[1] == 'R') &&
	       !pgo_rust_is_library_symbol(symbol->name);
}

bool pgo_unrecorded_measure_unmapped(struct pgo_object *obj, struct pgo_inventory *inventory)
{
	struct pgo_error err;

	if (!inventory->extents.count || !has_notable_gaps(obj, inventory))
		return true;
	if (!pgo_symbols_index(obj, &err))
		return err.fault != PGO_E_NOMEM;
	for (uint32_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];
		size_t at = pgo_vec_lower_bound(&inventory->extents, &symbol->value, ends_before);
		uint64_t *bytes = &inventory->unmapped[PGO_PROFILE_UNKNOWN];

		if ((at == inventory->extents.count ||
		     inventory->extents.items[at].address > symbol->value) &&
		    is_users_function(symbol) && pgo_symbol_at(obj, 0, symbol->value) == i)
			*bytes = pgo_add_sat(*bytes, symbol->size);
	}
	pgo_inventory_tally(inventory);
	return true;
}
