/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/scan.h"

#include "codec/record.h"
#include "elf/callgraph.h"
#include "elf/reader.h"
#include "elf/symbols.h"
#include "rules/checker.h"
#include "rules/counts.h"
#include "rules/instrumentation.h"

struct scanner {
	struct pgo_object *obj;
	struct pgo_scan *scan;
	struct pgo_inventory *inventory;
	struct pgo_checker checker;
	struct pgo_histogram histogram;
	/* (address, section) -> the live function that starts there; empty while `ascending`. */
	struct pgo_map entries;
	bool ascending; /* each entry so far lies after the one before, as in most linked files */
	uint64_t last_entry;
};

/* Here and below, a function without an error parameter fails only for lack of memory. */
static bool count_blocks(struct scanner *s, const struct pgo_record *record,
			 struct pgo_function *function)
{
	struct pgo_histogram *histogram = s->scan->histogram ? s->scan->histogram : &s->histogram;
	bool summarize = pgo_function_is_live(function) && !s->scan->skip_summary;

	return pgo_counts_measure(record, s->obj->target.machine, function,
				  summarize ? histogram : NULL);
}

static bool index_entries(struct scanner *s)
{
	for (size_t i = 0; s->ascending && i < s->inventory->functions.count; i++) {
		const struct pgo_function *function = &s->inventory->functions.items[i];

		if (pgo_function_is_live(function) && (function->size || !function->block_count) &&
		    !pgo_map_insert(&s->entries, function->address,
				    pgo_code_section_at(s->obj, function->address), i))
			return false;
	}
	s->ascending = false;
	return true;
}

/* gold and mold keep the records of functions that they drop or fold into another. */
static bool settle_fate(struct scanner *s, const struct pgo_record *record,
			struct pgo_function *function)
{
	const struct pgo_range *entry = &record->ranges[0];
	uint32_t index = (uint32_t)s->inventory->functions.count;

	if (!entry->section) {
		function->flags = PGO_FUNCTION_DEAD;
		return true;
	}
	/* An empty function shares its address with the next, and is no copy of it. */
	if (!entry->size && record->block_count)
		return true;
	/* Nor is a function a copy of the one at its address in another overlay. */
	if (s->obj->has_overlays)
		return true;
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

static bool add_function(struct scanner *s, const struct pgo_record *record)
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
	bool check = scan->check;

	for (uint32_t i = 0; i < record->range_count; i++) {
		function.size += record->ranges[i].size;
		function.block_count += record->ranges[i].stated_block_count;
	}
	if (!settle_fate(s, record, &function) || !count_blocks(s, record, &function))
		return false;
	if (!(function.flags & PGO_FUNCTION_DEAD))
		pgo_facts_observe(&scan->facts, s->obj, record, &function);
	if (pgo_function_is_live(&function) && !pgo_object_is_relocatable(s->obj) &&
	    !add_extents(s, record))
		return false;
	return pgo_vec_push(&s->inventory->functions, function) &&
	       (!scan->visit || scan->visit(scan->user, record, &check)) &&
	       (!check || pgo_checker_check_record(&s->checker, record));
}

static bool read_functions(struct scanner *s, struct pgo_error *err)
{
	struct pgo_reader *reader = pgo_reader_create_unindexed(s->obj, err);
	bool ok = reader;

	while (ok) {
		const struct pgo_record *record;
		enum pgo_step step = pgo_reader_next(reader, &record, err);

		if (step == PGO_STEP_END)
			break;
		if (step == PGO_STEP_ITEM)
			ok = add_function(s, record) || pgo_fail_nomem(err);
		else
			ok = pgo_finding_add_damage(s->inventory,
						    pgo_reader_damaged_function(reader), err);
	}
	pgo_reader_destroy(reader);
	return ok;
}

static void resolve_symbol(const struct scanner *s, uint32_t index, const char **name,
			   uint32_t *function)
{
	*name = NULL;
	*function = PGO_NO_INDEX;
	if (!index)
		return;

	const struct pgo_symbol *symbol = &s->obj->symbols.items[index];
	const uint64_t *found = pgo_map_find(&s->entries, symbol->value, symbol->section);

	if (found)
		*function = (uint32_t)*found;
	/* The assembler can put a section's symbol in place of a private function's. */
	if (*symbol->name)
		*name = symbol->name;
	else if (found)
		*name = s->inventory->functions.items[*found].name;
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
	if (ok && calls.count)
		ok = index_entries(s) || pgo_fail_nomem(err);
	for (size_t i = 0; ok && i < calls.count; i++) {
		struct pgo_call call = { .weight = calls.items[i].weight };

		resolve_symbol(s, calls.items[i].caller, &call.caller, &call.caller_function);
		resolve_symbol(s, calls.items[i].callee, &call.callee, &call.callee_function);
		ok = pgo_vec_push(&s->inventory->calls, call) || pgo_fail_nomem(err);
	}
	s->scan->facts.tally.has_call_graph = calls.count != 0;
	pgo_vec_deinit(&calls);
	return ok;
}

static int by_address(const void *left, const void *right)
{
	const struct pgo_extent *a = left, *b = right;

	return a->address != b->address ? PGO_COMPARE(a->address, b->address)
					: PGO_COMPARE(a->function, b->function);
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

	pgo_vec_sort(&s->inventory->extents, by_address);
	if (!pgo_facts_finish(&s->scan->facts, s->obj, s->inventory))
		return false;
	for (size_t i = 0; i < s->scan->facts.units.count; i++)
		pgo_count_limits_add(&limits, &s->scan->facts.units.items[i]);
	if (!s->scan->facts.recorded)
		limits.unbounded = true;
	if (!s->scan->skip_summary && !s->scan->histogram &&
	    !pgo_counts_settle(s->obj, s->inventory, &s->histogram, &limits, s->scan->check))
		return false;
	pgo_inventory_tally(s->inventory);
	return true;
}

bool pgo_scan_map(struct pgo_object *obj, struct pgo_scan *scan, struct pgo_inventory *inventory,
		  struct pgo_error *err)
{
	struct scanner s = { obj, scan, inventory, .checker = { obj, inventory },
			     .ascending = !pgo_object_is_relocatable(obj) };

	inventory->source = PGO_SOURCE_MAP;
	if (!pgo_facts_init(&scan->facts, obj, err) &&
	    !pgo_finding_add_damage(inventory, NULL, err))
		return false;

	bool ok = read_symbols(&s, err) && read_functions(&s, err) && read_calls(&s, err);

	if (!pgo_checker_finish(&s.checker) || (ok && !finish(&s)))
		ok = pgo_fail_nomem(err);
	pgo_histogram_deinit(&s.histogram);
	pgo_map_deinit(&s.entries);
	return ok;
}
