/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loads a binary's inventory, and finds the selected functions in it. */
#include "binary/binary.h"
#include "elf/bolt.h"
#include "elf/reader.h"
#include "elf/stored.h"
#include "elf/symbols.h"
#include "rules/findings.h"
#include "rules/instrumentation.h"
#include "rules/profile_fit.h"
#include "support/memory.h"

static bool add_stored_function(struct pgo_inventory *inventory, const struct pgo_meta *meta,
				uint32_t row, struct pgo_error *err)
{
	vec_reserve(&inventory->functions, 1);
	return pgo_meta_function(meta, row,
				 &inventory->functions.items[inventory->functions.count++], err);
}

static bool look_up(struct pgo_inventory *inventory, const struct pgo_meta *meta,
		    const struct selection *selection, struct pgo_error *err)
{
	uint32_t row;

	if (selection->address.known)
		return pgo_meta_find_address(meta, selection->address.value, &row, err) &&
		       (row == PGO_NO_INDEX || add_stored_function(inventory, meta, row, err));
	for (uint32_t skip = 0;; skip++) {
		if (!pgo_meta_find_name(meta, selection->patterns[0], skip, &row, err))
			return false;
		if (row == PGO_NO_INDEX)
			return true;
		if (!add_stored_function(inventory, meta, row, err))
			return false;
	}
}

/*
 * NULL if the indexes cannot serve; loading the whole inventory then reports any damage. They know
 * one name for each function, so a name that they lack may still be an alias.
 */
static struct pgo_inventory *load_through_index(const struct binary *binary)
{
	struct pgo_error err;
	struct pgo_meta meta;

	if (!selection_is_exact(binary->selection) ||
	    pgo_stored_open(binary->obj, false, &meta, &err) != PGO_STORED_CURRENT ||
	    !pgo_meta_counts_are_settled(&meta))
		return NULL;

	struct pgo_inventory *inventory = memory_array(1, sizeof(*inventory));
	bool ok = look_up(inventory, &meta, binary->selection, &err) &&
		  (inventory->functions.count || binary->selection->address.known);

	inventory->source = PGO_SOURCE_STORED;
	pgo_meta_totals(&meta, &inventory->totals);
	pgo_meta_summary(&meta, &inventory->summary);
	vec_reserve(&inventory->inputs, meta.tables[PGO_TABLE_INPUTS].rows);
	for (uint32_t i = 0; ok && i < meta.tables[PGO_TABLE_INPUTS].rows; i++)
		ok = pgo_meta_input(&meta, i, &inventory->inputs.items[inventory->inputs.count++],
				    &err);
	if (ok)
		return inventory;
	pgo_inventory_destroy(inventory);
	return NULL;
}

static bool holds_address(struct binary *binary, const struct pgo_function *function)
{
	if (!pgo_function_is_live(function))
		return false;

	const struct pgo_record *record = binary_record(binary, function);

	return record && selection_fits_record(binary->selection, record);
}

/* A C++ constructor, for one, has two symbols, and its function is named after the first. */
static bool has_fitting_alias(struct binary *binary, const struct pgo_function *function)
{
	struct pgo_object *obj = binary->obj;
	struct pgo_error unused;
	uint32_t symbol;

	if (!pgo_function_is_live(function) || !pgo_symbols_index(obj, &unused))
		return false;
	if (pgo_object_is_relocatable(obj)) {
		const struct pgo_record *record = binary_record(binary, function);

		symbol = record ? record->symbol : PGO_NO_INDEX;
	} else {
		symbol = pgo_symbol_at(obj, 0, function->address);
	}
	while (symbol != PGO_NO_INDEX && (symbol = obj->symbols.items[symbol].next_alias))
		if (selection_fits_name(binary->selection, obj->symbols.items[symbol].name))
			return true;
	return false;
}

/* As the index does, a symbol that is given exactly wins over C++ functions of that bare name. */
static void prefer_exact_symbol(struct binary *binary, const char *symbol)
{
	size_t kept = 0;

	for (size_t i = 0; i < binary->selected.count; i++) {
		const char *name = binary_function(binary, i)->name;

		if (name && strcmp(name, symbol) == 0)
			binary->selected.items[kept++] = binary->selected.items[i];
	}
	if (kept)
		binary->selected.count = kept;
}

/* What the link stored cannot know of the counters that BOLT added since. */
static void note_later_instrumentation(struct binary *binary)
{
	struct pgo_inventory *inventory = binary->inventory;
	const char *how = NULL;
	struct pgo_error err;

	if (inventory->totals.status == PGO_STATUS_INSTRUMENTED || !pgo_bolt_section(binary->file))
		return;
	if (!pgo_instrumentation_find(binary->file, &how, &err))
		binary_fail(binary, &err);
	if (!how)
		return;
	inventory->totals.status = PGO_STATUS_INSTRUMENTED;
	must(pgo_finding_add(inventory, PGO_TAG_INSTRUMENTED_CODE, NULL, NULL, "%s", how));
}

bool binary_load_inventory(struct binary *binary, unsigned flags, struct pgo_error *err)
{
	const struct selection *selection = binary->selection;
	struct pgo_error failure;

	if (binary->inventory)
		return true;
	if (binary->profile)
		flags &= ~(unsigned)(BINARY_SELECTION_ONLY | BINARY_NO_NAMES);
	if (!(flags & BINARY_NO_DEBUG_FILE))
		binary_use_debug_file(binary);

	bool looked_up =
		(flags & BINARY_SELECTION_ONLY) && (binary->inventory = load_through_index(binary));

	if (!looked_up)
		binary->inventory = pgo_inventory_load(
			binary->obj,
			(flags & BINARY_CHECK ? PGO_LOAD_CHECK : 0) |
				(flags & BINARY_NO_NAMES ? PGO_LOAD_NO_NAMES : 0),
			err);
	if (!binary->inventory)
		return false;
	note_later_instrumentation(binary);
	if (binary->profile &&
	    !pgo_profile_fit_check(binary->profile, binary->obj, binary->inventory, &failure))
		binary_fail(binary, &failure);
	binary->reader = must_have(pgo_reader_create_unindexed(binary->obj, err));
	for (uint32_t i = 0; i < binary->inventory->functions.count; i++) {
		const struct pgo_function *function = &binary->inventory->functions.items[i];

		if ((selection_fits_name(selection, function->name) ||
		     has_fitting_alias(binary, function)) &&
		    (!selection->address.known || looked_up || holds_address(binary, function)))
			vec_push(&binary->selected, i);
	}
	if (selection->pattern_count == 1)
		prefer_exact_symbol(binary, selection->patterns[0]);
	return true;
}

const struct pgo_record *binary_record(struct binary *binary, const struct pgo_function *function)
{
	struct pgo_error err;
	const struct pgo_record *record = pgo_function_record(binary->reader, function, &err);

	if (!record)
		binary_fail(binary, &err);
	return record;
}

const struct pgo_record *binary_stored_record(struct binary *binary,
					      const struct pgo_function *function)
{
	struct pgo_error err;
	const struct pgo_record *record =
		pgo_reader_at(binary->reader, function->map, function->offset, &err);

	if (!record)
		binary_fail(binary, &err);
	return record;
}

bool binary_selects_call(const struct binary *binary, const struct pgo_call *call)
{
	if (!binary->selection->address.known)
		return selection_fits_name(binary->selection, call->caller) ||
		       selection_fits_name(binary->selection, call->callee);
	return binary->selected.count && (call->caller_function == binary->selected.items[0] ||
					  call->callee_function == binary->selected.items[0]);
}

const char *binary_input_of(const struct binary *binary, const struct pgo_function *function)
{
	const struct pgo_input *input = pgo_inventory_input(binary->inventory, function->input);

	return input ? input->name : NULL;
}
