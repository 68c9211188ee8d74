/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/scan.h"

#include "base/sort.h"
#include "codec/record.h"
#include "elf/callgraph.h"
#include "elf/reader.h"
#include "elf/symbols.h"
#include "rules/checker.h"
#include "rules/instrumentation.h"
#include "rules/record_check.h"
#include "rules/suspect_counts.h"

struct scanner {
	struct pgo_object *obj;
	struct pgo_scan *scan;
	struct pgo_inventory *inventory;
	struct pgo_checker checker;
	struct pgo_file_counts own_counts, *counts;
	struct pgo_count_buffer buffer; /* for the record in hand */
	/* For each symbol: the live function that it names, plus 1. NULL if there are no names. */
	uint32_t *named;
	/* (address, section) -> the live function without a name there; empty while `ascending`. */
	struct pgo_map entries;
	bool ascending; /* each entry so far lies after the one before, as in most linked files */
	uint64_t last_entry;
	bool changed; /* the map is no longer the one that the unit record outlines */
};

/* Here and below, a function without an error parameter fails only for lack of memory. */
static bool keep_outline(struct scanner *s, const struct pgo_record *record,
			 struct pgo_outline_view known, struct pgo_outline_view measured)
{
	struct pgo_outlines *outlines = s->scan->outlines;

	s->scan->outline = known.head;
	if (!outlines)
		return true;
	if (known.head)
		return pgo_outlines_add_copy(outlines, known);
	if (!pgo_outlines_add_record(outlines, record, s->obj->target.address_size, measured))
		return false;
	s->scan->outline = &outlines->items[outlines->count - 1];
	return true;
}

static bool count_blocks(struct scanner *s, const struct pgo_record *record,
			 struct pgo_outline_view known, struct pgo_function *function)
{
	uint32_t index = (uint32_t)s->inventory->functions.count;
	struct pgo_outline_view outline = known;

	if (!known.head &&
	    !pgo_counts_measure(&s->buffer, record, s->obj->target.machine, &outline))
		return false;
	pgo_counts_apply(outline, function);
	return keep_outline(s, record, known, outline) &&
	       (s->scan->skip_summary ||
		pgo_file_counts_add(s->counts, function, index, record, outline));
}

static bool index_entries(struct scanner *s)
{
	for (size_t i = 0; s->ascending && i < s->inventory->functions.count; i++) {
		const struct pgo_function *function = &s->inventory->functions.items[i];

		if (pgo_function_is_live(function) && !function->name &&
		    (function->size || !function->block_count) &&
		    !pgo_map_insert(&s->entries, function->address,
				    pgo_code_section_at(s->obj, function->address), i))
			return false;
	}
	s->ascending = false;
	return true;
}

/* gold and mold keep the records of functions that they drop or fold into another. */
static bool mark_dead_or_folded(struct scanner *s, const struct pgo_record *record,
				bool lists_blocks, struct pgo_function *function)
{
	const struct pgo_range *entry = &record->ranges[0];
	uint32_t index = (uint32_t)s->inventory->functions.count;

	if (!entry->section) {
		function->flags = PGO_FUNCTION_DEAD;
		return true;
	}
	/* An empty function shares its address with the next, and is no copy of it. */
	if (!entry->size && lists_blocks)
		return true;
	/* Nor is a function a copy of the one at its address in another overlay. */
	if (s->obj->has_overlays)
		return true;
	if (record->name && s->named) {
		if (s->named[record->symbol])
			function->flags = PGO_FUNCTION_FOLDED;
		else
			s->named[record->symbol] = index + 1;
		return true;
	}
	if (s->ascending && entry->address > s->last_entry) {
		s->last_entry = entry->address;
		return true;
	}
	if (!index_entries(s))
		return false;

	uint64_t *first = pgo_map_insert(&s->entries, entry->address, entry->section, index);

	if (first && *first != index)
		function->flags = PGO_FUNCTION_FOLDED;
	return first;
}

static bool add_extents(struct scanner *s, const struct pgo_record *record)
{
	for (uint32_t i = 0; i < record->range_count; i++) {
		const struct pgo_range *range = &record->ranges[i];
		struct pgo_extent extent = { range->address, range->size,
					     (uint32_t)s->inventory->functions.count };

		if (range->section && range->size && !pgo_vec_push(&s->inventory->extents, extent))
			return false;
	}
	return true;
}

static bool add_function(struct scanner *s, const struct pgo_record *record,
			 struct pgo_outline_view outline)
{
	struct pgo_scan *scan = s->scan;
	struct pgo_function function = {
		.name = record->name,
		.address = record->ranges[0].address,
		.entry_count = record->entry_count,
		.input = PGO_NO_INDEX,
		.map = record->map,
		.offset = record->offset,
	};
	bool check = scan->check && !outline.head;
	bool lists_blocks =
		outline.head ? outline.head->flags & PGO_OUTLINE_LISTS_BLOCKS : record->block_count;

	for (uint32_t i = 0; i < record->range_count; i++) {
		function.size += record->ranges[i].size;
		function.block_count += record->ranges[i].stated_block_count;
	}
	if (!mark_dead_or_folded(s, record, lists_blocks, &function) ||
	    !count_blocks(s, record, outline, &function))
		return false;
	if (!(function.flags & PGO_FUNCTION_DEAD))
		pgo_facts_observe(&scan->facts, s->obj, record, &function);
	if (pgo_function_is_live(&function) && !pgo_object_is_relocatable(s->obj) &&
	    !add_extents(s, record))
		return false;
	return pgo_vec_push(&s->inventory->functions, function) &&
	       (!scan->visit || scan->visit(scan->user, record, &check)) &&
	       (!check || pgo_record_check(&s->checker, record));
}

/* What the compile step found out about the next record, if that is still the same. */
static struct pgo_outline_view recorded_outline(struct scanner *s, struct pgo_bytes bytes)
{
	const struct pgo_facts *facts = &s->scan->facts;
	size_t index = s->inventory->functions.count;

	if (!facts->recorded || facts->units.count != 1 || s->changed)
		return (struct pgo_outline_view){ 0 };

	const struct pgo_unit *unit = &facts->units.items[0];

	s->changed = unit->rules != PGO_RULES_EDITION || index >= unit->outlines.count ||
		     !pgo_outline_fits(pgo_outline_at(&unit->outlines, index), bytes,
				       s->obj->target.address_size);
	return s->changed ? (struct pgo_outline_view){ 0 } : pgo_outline_at(&unit->outlines, index);
}

/* The next record and its outline, or NULL if it has to be decoded. */
static const struct pgo_record *skip_record(struct scanner *s, struct pgo_reader *reader,
					    struct pgo_outline_view *outline)
{
	const struct pgo_scan *scan = s->scan;

	if (!scan->find_outline && !scan->outlines)
		return NULL;

	struct pgo_bytes bytes = pgo_reader_peek(reader);

	*outline = scan->find_outline ? scan->find_outline(scan->user, bytes)
				      : recorded_outline(s, bytes);

	const struct pgo_record *record =
		outline->head ? pgo_reader_outlined(reader, *outline) : NULL;

	if (!record || (!scan->find_outline && !pgo_checker_fits_symbols(s->obj, record))) {
		outline->head = NULL;
		return NULL;
	}
	pgo_reader_skip(reader, record);
	return record;
}

static bool read_records(struct scanner *s, struct pgo_reader *reader, struct pgo_error *err)
{
	for (;;) {
		struct pgo_outline_view outline = { 0 };
		const struct pgo_record *record = skip_record(s, reader, &outline);
		enum pgo_step step = record ? PGO_STEP_ITEM : pgo_reader_next(reader, &record, err);

		if (step == PGO_STEP_END)
			return true;
		if (step == PGO_STEP_ITEM && !add_function(s, record, outline))
			return pgo_fail_nomem(err);
		if (step == PGO_STEP_ERROR &&
		    !pgo_finding_add_damage(s->inventory, pgo_reader_damaged_function(reader), err))
			return false;
	}
}

static bool read_functions(struct scanner *s, struct pgo_error *err)
{
	size_t expected = s->obj->maps.count ? s->obj->symbols_by_place.count : 0;

	if (!pgo_vec_reserve(&s->inventory->functions, expected) ||
	    (s->scan->outlines && !pgo_vec_reserve(s->scan->outlines, expected)))
		return pgo_fail_nomem(err);
	if (s->obj->symbols_indexed.succeeded) {
		s->named = calloc(s->obj->symbols.count + 1, sizeof(*s->named));
		if (!s->named)
			return pgo_fail_nomem(err);
	}

	struct pgo_reader *reader = pgo_reader_create_unindexed(s->obj, err);
	bool ok = reader && read_records(s, reader, err);

	pgo_reader_destroy(reader);
	return ok;
}

/* The live function that starts at a symbol, or PGO_NO_INDEX. */
static uint32_t function_at(const struct scanner *s, uint32_t index)
{
	const struct pgo_symbol *symbol = &s->obj->symbols.items[index];

	if (s->named && !s->named[index])
		index = pgo_symbol_at(s->obj, symbol->section, symbol->value);
	if (s->named && index != PGO_NO_INDEX)
		return s->named[index] - 1;

	const uint64_t *found = pgo_map_find(&s->entries, symbol->value, symbol->section);

	return found ? (uint32_t)*found : PGO_NO_INDEX;
}

static void resolve_symbol(const struct scanner *s, uint32_t index, const char **name,
			   uint32_t *function)
{
	*name = NULL;
	*function = PGO_NO_INDEX;
	if (!index)
		return;

	const struct pgo_symbol *symbol = &s->obj->symbols.items[index];

	*function = function_at(s, index);
	/* The assembler can put a section's symbol in place of a private function's. */
	if (*symbol->name)
		*name = symbol->name;
	else if (*function != PGO_NO_INDEX)
		*name = s->inventory->functions.items[*function].name;
}

/* An old call graph is not damage, and the rest of the object can be judged without it. */
static bool skip_call_graph(struct pgo_inventory *inventory, struct pgo_error *err)
{
	if (err->fault != PGO_E_VERSION)
		return pgo_finding_add_damage(inventory, NULL, err);
	if (!pgo_finding_add(inventory, PGO_TAG_UNSUPPORTED_VERSION, NULL, NULL, "%s",
			     err->message))
		return pgo_fail_nomem(err);
	pgo_newest_finding(inventory)->severity = PGO_SEVERITY_NOTE;
	return true;
}

static bool read_calls(struct scanner *s, struct pgo_error *err)
{
	pgo_symbol_calls calls = { 0 };
	bool ok = true;

	for (uint32_t i = 1; ok && i < s->obj->section_count; i++)
		if (pgo_section_is_call_graph(&s->obj->sections[i]))
			ok = pgo_call_graph_read(s->obj, i, &calls, err) ||
			     skip_call_graph(s->inventory, err);
	if (ok && calls.count && !index_entries(s))
		ok = pgo_fail_nomem(err);
	for (size_t i = 0; ok && i < calls.count; i++) {
		struct pgo_call call = { .weight = calls.items[i].weight };

		resolve_symbol(s, calls.items[i].caller, &call.caller, &call.caller_function);
		resolve_symbol(s, calls.items[i].callee, &call.callee, &call.callee_function);
		if (!pgo_vec_push(&s->inventory->calls, call))
			ok = pgo_fail_nomem(err);
	}
	s->scan->facts.tally.has_call_graph = calls.count != 0;
	pgo_vec_deinit(&calls);
	return ok;
}

/* They come in the order of their functions, which those of one address keep. */
static bool sort_extents(struct pgo_inventory *inventory)
{
	struct pgo_extent *extents = inventory->extents.items;
	size_t count = inventory->extents.count;
	struct pgo_keyed *keyed = calloc(2 * count + 1, sizeof(*keyed));

	if (!keyed)
		return false;
	for (size_t i = 0; i < count; i++)
		keyed[i] =
			(struct pgo_keyed){ extents[i].address,
					    (uint64_t)extents[i].function << 32 | extents[i].size };
	pgo_sort_keyed(keyed, keyed + count, count);
	for (size_t i = 0; i < count; i++)
		extents[i] = (struct pgo_extent){ keyed[i].key, (uint32_t)keyed[i].value,
						  (uint32_t)(keyed[i].value >> 32) };
	free(keyed);
	return true;
}

static bool read_symbols(struct scanner *s, struct pgo_error *err)
{
	return (pgo_instrumentation_find(s->obj, &s->scan->facts.tally.instrumentation, err) &&
		(!s->obj->maps.count || s->scan->skip_names || pgo_symbols_index(s->obj, err))) ||
	       pgo_finding_add_damage(s->inventory, NULL, err);
}

static bool finish(struct scanner *s)
{
	struct pgo_count_limits limits = { 0 };

	if (!sort_extents(s->inventory) || !pgo_facts_finish(&s->scan->facts, s->obj, s->inventory))
		return false;
	for (size_t i = 0; i < s->scan->facts.units.count; i++)
		pgo_count_limits_add(&limits, &s->scan->facts.units.items[i]);
	if (!s->scan->facts.recorded)
		limits.unbounded = true;
	if (!s->scan->skip_summary && !s->scan->counts &&
	    !pgo_counts_settle(s->obj, s->inventory, s->counts, &limits, s->scan->check))
		return false;
	pgo_inventory_tally(s->inventory);
	return true;
}

bool pgo_scan_map(struct pgo_object *obj, struct pgo_scan *scan, struct pgo_inventory *inventory,
		  struct pgo_error *err)
{
	struct scanner s = { obj, scan, inventory, .checker = { obj, inventory },
			     .ascending = !pgo_object_is_relocatable(obj) };

	s.counts = scan->counts ? scan->counts : &s.own_counts;
	inventory->source = PGO_SOURCE_MAP;
	if (!pgo_facts_init(&scan->facts, obj, err) &&
	    !pgo_finding_add_damage(inventory, NULL, err))
		return false;

	bool ok = read_symbols(&s, err) && read_functions(&s, err) && read_calls(&s, err);

	if (!pgo_checker_finish(&s.checker) || (ok && !finish(&s)))
		ok = pgo_fail_nomem(err);
	pgo_file_counts_deinit(&s.own_counts);
	pgo_count_buffer_deinit(&s.buffer);
	free(s.named);
	pgo_map_deinit(&s.entries);
	return ok;
}

bool pgo_scan_outlines(struct pgo_object *obj, struct pgo_unit *unit)
{
	struct pgo_scan scan = { .check = true, .skip_summary = true, .outlines = &unit->outlines };
	struct pgo_inventory inventory = { 0 };
	struct pgo_error err;
	bool ok = !obj->maps.count || pgo_scan_map(obj, &scan, &inventory, &err);

	if (ok && unit->outlines.count && !inventory.findings.count)
		unit->rules = PGO_RULES_EDITION;
	else
		pgo_outlines_deinit(&unit->outlines);
	pgo_facts_deinit(&scan.facts);
	pgo_inventory_deinit(&inventory);
	return ok;
}
