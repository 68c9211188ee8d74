/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The map writes an entry count of 0 both for a function that never ran and for one without a
 * profile. The compiler does tell them apart in the section's name, until the link: it moves the
 * first kind to .text.unlikely and leaves the second in plain .text.
 */
#include "producers/infer.h"

#include "codec/probes.h"
#include "elf/symbols.h"
#include "producers/clang_names.h"
#include "producers/placement.h"
#include "producers/rust.h"

enum {
	/* Less than one in this many is an exception, not the rule. */
	RARE = 10
};

/* A front-end profile leaves out many of these, and LTO makes weak ones local. */
static bool may_be_left_out(const struct pgo_object *obj, const struct pgo_record *record)
{
	return obj->symbols.items[record->symbol].binding == STB_WEAK ||
	       pgo_clang_is_special_member(record->name) ||
	       pgo_clang_is_library_function(record->name);
}

static void observe_branches(struct pgo_status_tally *tally, const struct pgo_record *record)
{
	for (uint32_t i = 0; i < record->block_count; i++) {
		if (record->blocks[i].edge_count != 2)
			continue;

		const struct pgo_edge *edges = &record->edges[record->blocks[i].first_edge];

		tally->branches++;
		tally->uneven_branches += edges[0].probability != edges[1].probability;
	}
}

static void observe_guesses(struct pgo_status_tally *tally, const struct pgo_record *record)
{
	struct pgo_guesses guesses = pgo_clang_find_guesses(record);

	if (!tally->guesses.has_loop &&
	    (guesses.has_loop || guesses.inequalities > tally->guesses.inequalities)) {
		tally->guesses = guesses;
		tally->guessed_function = record->name;
	}
}

void pgo_infer_observe(struct pgo_status_tally *tally, const struct pgo_object *obj,
		       const struct pgo_record *record, struct pgo_function *function)
{
	if (!pgo_object_is_relocatable(obj))
		return;
	observe_branches(tally, record);
	if (record->entry_count.value) {
		tally->covers_headers |=
			record->name && pgo_clang_is_library_function(record->name);
		observe_guesses(tally, record);
		return;
	}

	enum pgo_placement placement =
		pgo_placement_of(obj->sections[record->ranges[0].section].name);
	bool cold = placement == PGO_PLACED_AS_UNLIKELY;

	if (record->name && pgo_rust_is_library_symbol(record->name)) {
		tally->library++;
		tally->library_cold += cold;
		function->outcome = cold ? PGO_OUTCOME_NEVER_RAN : PGO_OUTCOME_EXEMPT;
	} else if (cold) {
		tally->cold++;
		function->outcome = PGO_OUTCOME_NEVER_RAN;
	} else if (!record->name || pgo_clang_made_function(record->name)) {
		function->outcome = PGO_OUTCOME_EXEMPT;
	} else if (placement == PGO_PLACED_PLAINLY && !may_be_left_out(obj, record)) {
		tally->missing++;
		tally->missing_bytes += function->size;
		function->outcome = PGO_OUTCOME_ABSENT;
	}
}

void pgo_status_tally_add(struct pgo_status_tally *sum, const struct pgo_status_tally *part)
{
	sum->has_call_graph |= part->has_call_graph;
	sum->counted += part->counted;
	sum->ran += part->ran;
	sum->cold += part->cold;
	sum->missing += part->missing;
	sum->missing_bytes += part->missing_bytes;
	sum->library += part->library;
	sum->library_cold += part->library_cold;
	sum->branches += part->branches;
	sum->uneven_branches += part->uneven_branches;
	sum->sampled |= part->sampled;
	sum->covers_headers |= part->covers_headers;
}

bool pgo_status_tally_is_unoptimized(const struct pgo_status_tally *tally)
{
	return !tally->cold && tally->uneven_branches * RARE < tally->branches;
}

enum pgo_status pgo_status_of(const struct pgo_status_tally *tally)
{
	bool many_missing =
		tally->missing * 100 >= (tally->cold + tally->missing) * PGO_STALE_PERCENT;

	if (tally->instrumentation)
		return PGO_STATUS_INSTRUMENTED;
	if (!tally->counted)
		return PGO_STATUS_NO_METADATA;
	if (tally->ran || tally->has_call_graph)
		return PGO_STATUS_PROFILED;
	/* A program's own copies of generic functions, or else the precompiled library. */
	if (tally->library == tally->counted)
		return tally->library_cold * 2 > tally->library ? PGO_STATUS_COLD
								: PGO_STATUS_NO_METADATA;
	/* Even without a profile, a function declared cold goes to .text.unlikely. */
	return tally->cold && !many_missing ? PGO_STATUS_COLD : PGO_STATUS_UNPROFILED;
}

/* Without a profile, only a function that is declared cold goes to .text.unlikely. */
static void correct_function(struct pgo_function *function, bool unprofiled, bool unoptimized)
{
	if (unprofiled && function->outcome == PGO_OUTCOME_NEVER_RAN)
		function->outcome = PGO_OUTCOME_EXEMPT;
	else if (unprofiled && function->entry_count.known &&
		 function->outcome == PGO_OUTCOME_UNKNOWN)
		function->outcome = PGO_OUTCOME_ABSENT;
	else if (unoptimized && function->outcome == PGO_OUTCOME_ABSENT)
		function->outcome = PGO_OUTCOME_UNKNOWN;
}

/* With a sample profile there is about one for each branch; rustc writes a few for macros. */
static bool find_discriminators(struct pgo_status_tally *tally, struct pgo_object *obj)
{
	/* DW_LNE_set_discriminator, with a value of one byte. */
	static const char opcode[] = { 0, 2, 4 };
	uint32_t section = pgo_section_named(obj, ".debug_line");
	struct pgo_bytes lines;
	struct pgo_error err;
	uint64_t count = 0;

	if (!section)
		return true;
	if (!pgo_section_data(obj, section, &lines, &err))
		return err.fault != PGO_E_NOMEM;
	for (const uint8_t *at = lines.data, *end = at + lines.size;
	     (at = memmem(at, (size_t)(end - at), opcode, sizeof(opcode))); at += sizeof(opcode))
		count++;
	tally->sampled = count > 1 && count * RARE >= tally->branches;
	return true;
}

/* A linked file may have been read without its symbols. */
static const char *name_of(const struct pgo_object *obj, const struct pgo_function *function)
{
	uint32_t symbol = pgo_object_is_relocatable(obj) ? PGO_NO_INDEX
							 : pgo_symbol_at(obj, 0, function->address);

	if (symbol != PGO_NO_INDEX)
		return obj->symbols.items[symbol].name;
	return function->name ? function->name : "";
}

/* rustc's "main" only calls into Rust. It has no hash in its name, and so fits every profile. */
static bool discount_rust_main(struct pgo_status_tally *tally, struct pgo_object *obj,
			       const struct pgo_inventory *inventory)
{
	bool only_main = false, has_rust = false;
	struct pgo_error err;

	if (!pgo_symbols_index(obj, &err))
		return err.fault != PGO_E_NOMEM;
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (function->entry_count.value)
			only_main = function->block_count == 1 &&
				    strcmp(name_of(obj, function), "main") == 0;
		else
			has_rust |= pgo_rust_is_mangled(name_of(obj, function));
	}
	if (only_main && has_rust) {
		tally->ran = tally->cold = 0;
		tally->has_call_graph = false;
	}
	return true;
}

bool pgo_infer_finish(struct pgo_status_tally *tally, struct pgo_object *obj,
		      struct pgo_inventory *inventory)
{
	if (tally->counted && pgo_object_is_relocatable(obj)) {
		tally->sampled = pgo_section_named(obj, PGO_PROBE_DESCRIPTOR_SECTION);
		if (!tally->sampled && !find_discriminators(tally, obj))
			return false;
	}
	if (tally->ran == 1 && !discount_rust_main(tally, obj, inventory))
		return false;

	enum pgo_status status = pgo_status_of(tally);
	bool unprofiled = status == PGO_STATUS_UNPROFILED ||
			  (status == PGO_STATUS_INSTRUMENTED && !tally->ran);
	bool unoptimized = !unprofiled && pgo_status_tally_is_unoptimized(tally);

	inventory->totals.status = status;
	for (size_t i = 0; i < inventory->functions.count; i++)
		correct_function(&inventory->functions.items[i], unprofiled, unoptimized);
	if (unoptimized)
		tally->missing = tally->missing_bytes = 0;
	return true;
}
