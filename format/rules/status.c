/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The map writes an entry count of 0 both for a function that never ran and for one without a
 * profile. The compiler does tell them apart in the section's name, until the link: it moves the
 * first kind to .text.unlikely and leaves the second in plain .text.
 */
#include "rules/status.h"

#include "elf/symbols.h"

enum placement {
	PLACED_PLAINLY,
	PLACED_AS_UNLIKELY,
	PLACED_ELSEWHERE
};

static enum placement placement_of(const char *section)
{
	static const char *const special[] = { ".text.hot.", ".text.startup", ".text.exit",
					       ".text.split.", ".text.unknown." };

	if (pgo_starts_with(section, ".text.unlikely."))
		return PLACED_AS_UNLIKELY;
	for (size_t i = 0; i < PGO_LENGTH(special); i++)
		if (pgo_starts_with(section, special[i]))
			return PLACED_ELSEWHERE;
	if (strcmp(section, ".text") == 0 || pgo_starts_with(section, ".text."))
		return PLACED_PLAINLY;
	return PLACED_ELSEWHERE;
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

void pgo_status_observe(struct pgo_evidence *evidence, const struct pgo_object *obj,
			const struct pgo_record *record, struct pgo_function *function)
{
	if (!record->entry_count.known)
		return;
	evidence->counted++;
	if (record->entry_count.value) {
		evidence->ran++;
		function->profile = PGO_PROFILE_RAN;
		return;
	}
	if (!pgo_object_is_relocatable(obj))
		return;

	enum placement placement = placement_of(obj->sections[record->ranges[0].section].name);

	if (placement == PLACED_AS_UNLIKELY) {
		evidence->cold++;
		function->profile = PGO_PROFILE_COLD;
	} else if (placement == PLACED_PLAINLY && may_be_left_out(obj, record)) {
		evidence->doubtful++;
	} else if (placement == PLACED_PLAINLY) {
		evidence->missing++;
		pgo_function_set_profile(function, PGO_PROFILE_NONE);
	}
}

static enum pgo_status status_of(const struct pgo_evidence *evidence)
{
	uint64_t telling = evidence->ran + evidence->cold + evidence->missing;
	bool many_missing = evidence->missing * 100 >= telling * PGO_STALE_PERCENT;

	if (evidence->instrumentation)
		return PGO_STATUS_INSTRUMENTED;
	if (!evidence->counted)
		return PGO_STATUS_NO_METADATA;
	if (evidence->ran || evidence->has_call_graph)
		return evidence->missing && many_missing ? PGO_STATUS_STALE : PGO_STATUS_PROFILED;
	/* Even without a profile, a function declared cold goes to .text.unlikely. */
	return evidence->cold && !many_missing ? PGO_STATUS_COLD : PGO_STATUS_UNPROFILED;
}

void pgo_status_decide(const struct pgo_evidence *evidence, struct pgo_inventory *inventory)
{
	enum pgo_status status = status_of(evidence);

	inventory->totals.status = status;
	if (status != PGO_STATUS_UNPROFILED && (status != PGO_STATUS_INSTRUMENTED || evidence->ran))
		return;
	for (size_t i = 0; i < inventory->functions.count; i++)
		if (inventory->functions.items[i].entry_count.known)
			pgo_function_set_profile(&inventory->functions.items[i], PGO_PROFILE_NONE);
}
