/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The map writes an entry count of 0 both for a function that never ran and for one without a
 * profile. The compiler does tell them apart in the section's name, until the link: it moves the
 * first kind to .text.unlikely and leaves the second in plain .text.
 */
#include "producers/infer.h"

#include "codec/probes.h"
#include "elf/symbols.h"
#include "producers/rust.h"

enum {
	/* Less than one in this many is an exception, not the rule. */
	RARE = 10
};

enum placement {
	PLACED_PLAINLY,
	PLACED_AS_UNLIKELY,
	PLACED_ELSEWHERE
};

static enum placement placement_of(const struct pgo_object *obj, const struct pgo_record *record)
{
	const char *section = obj->sections[record->ranges[0].section].name;
	/* LLVM ends these with a dot, lest they be taken for the sections of such functions. */
	static const char *const special[] = { ".text.hot.", ".text.split.", ".text.unknown." };

	if (pgo_starts_with(section, ".text.unlikely."))
		return PLACED_AS_UNLIKELY;
	for (size_t i = 0; i < PGO_LENGTH(special); i++)
		if (pgo_starts_with(section, special[i]))
			return PLACED_ELSEWHERE;
	if (pgo_section_name_is_in(section, ".text.startup") ||
	    pgo_section_name_is_in(section, ".text.exit"))
		return PLACED_ELSEWHERE;
	return pgo_section_name_is_in(section, ".text") ? PLACED_PLAINLY : PLACED_ELSEWHERE;
}

/* An Itanium name with C1, C2, D0, D1 or D2 before the "E" that ends it or a template's "I". */
static bool is_constructor_or_destructor(const char *name)
{
	if (!pgo_starts_with(name, "_Z"))
		return false;
	for (; (name = strpbrk(name, "CD")); name++)
		if (name[1] >= '0' && name[1] <= '2' && name[2] && strchr("EIB", name[2]))
			return true;
	return false;
}

/* A fresh front-end profile leaves out such functions, and the compiler makes others later. */
static bool may_be_left_out(const struct pgo_object *obj, const struct pgo_record *record)
{
	return !record->name || obj->symbols.items[record->symbol].binding == STB_WEAK ||
	       is_constructor_or_destructor(record->name) ||
	       pgo_starts_with(record->name, "OUTLINED_FUNCTION_");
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

void pgo_infer_observe(struct pgo_status_tally *tally, const struct pgo_object *obj,
		       const struct pgo_record *record, struct pgo_function *function)
{
	if (!pgo_object_is_relocatable(obj))
		return;
	observe_branches(tally, record);
	if (record->entry_count.value)
		return;

	enum placement placement = placement_of(obj, record);

	if (record->name && pgo_rust_is_library_symbol(record->name)) {
		tally->library++;
		tally->library_cold += placement == PLACED_AS_UNLIKELY;
		function->outcome = placement == PLACED_AS_UNLIKELY ? PGO_OUTCOME_NEVER_RAN
								    : PGO_OUTCOME_ABSENT;
	} else if (placement == PLACED_AS_UNLIKELY) {
		tally->cold++;
		function->outcome = PGO_OUTCOME_NEVER_RAN;
	} else if (placement == PLACED_PLAINLY && may_be_left_out(obj, record)) {
		tally->doubtful++;
	} else if (placement == PLACED_PLAINLY) {
		tally->missing++;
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
	sum->doubtful += part->doubtful;
	sum->library += part->library;
	sum->library_cold += part->library_cold;
	sum->branches += part->branches;
	sum->uneven_branches += part->uneven_branches;
	sum->has_probes |= part->has_probes;
	sum->has_discriminators |= part->has_discriminators;
}

/*
 * Nothing in an object names the kind of its profile. But samples are matched to code by probes or
 * by discriminators, which clang otherwise writes only when asked.
 */
bool pgo_status_tally_suggests_sampling(const struct pgo_status_tally *tally)
{
	return tally->has_probes || tally->has_discriminators;
}

bool pgo_status_tally_is_unoptimized(const struct pgo_status_tally *tally)
{
	return !tally->cold && tally->uneven_branches * RARE < tally->branches;
}

enum pgo_status pgo_status_of(const struct pgo_status_tally *tally, bool sampled)
{
	/* Where nothing ran, the library's functions may be in .text.unlikely as declared cold. */
	uint64_t telling =
		tally->ran + tally->cold + tally->missing + (tally->ran ? tally->library_cold : 0);
	bool many_missing = tally->missing && tally->missing * 100 >= telling * PGO_STALE_PERCENT;

	if (tally->instrumentation)
		return PGO_STATUS_INSTRUMENTED;
	if (!tally->counted)
		return PGO_STATUS_NO_METADATA;
	if (tally->ran || tally->has_call_graph)
		return many_missing && !sampled && !pgo_status_tally_is_unoptimized(tally)
			       ? PGO_STATUS_STALE
			       : PGO_STATUS_PROFILED;
	/* A program's own copies of generic functions, or else the precompiled library. */
	if (tally->library == tally->counted)
		return tally->library_cold * 2 > tally->library ? PGO_STATUS_COLD
								: PGO_STATUS_NO_METADATA;
	/* Even without a profile, a function declared cold goes to .text.unlikely. */
	return tally->cold && !many_missing ? PGO_STATUS_COLD : PGO_STATUS_UNPROFILED;
}

static void correct_function(struct pgo_function *function, bool unprofiled, bool unoptimized)
{
	if (unprofiled && function->entry_count.known)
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
	tally->has_discriminators = count > 1 && count * RARE >= tally->branches;
	return true;
}

bool pgo_infer_finish(struct pgo_status_tally *tally, struct pgo_object *obj,
		      struct pgo_inventory *inventory)
{
	if (tally->counted && pgo_object_is_relocatable(obj)) {
		tally->has_probes = pgo_section_named(obj, PGO_PROBE_DESCRIPTOR_SECTION);
		if (!tally->has_probes && !find_discriminators(tally, obj))
			return false;
	}

	enum pgo_status status = pgo_status_of(tally, pgo_status_tally_suggests_sampling(tally));
	bool unprofiled = status == PGO_STATUS_UNPROFILED ||
			  (status == PGO_STATUS_INSTRUMENTED && !tally->ran);

	inventory->totals.status = status;
	for (size_t i = 0; i < inventory->functions.count; i++)
		correct_function(&inventory->functions.items[i], unprofiled,
				 pgo_status_tally_is_unoptimized(tally));
	return true;
}
