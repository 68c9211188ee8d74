/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/recorded.h"

#include "base/hash.h"

/* In the map of names, a value is a unit's number above an outcome. */
static uint64_t pack(struct pgo_unit_match match)
{
	return (uint64_t)match.unit << 32 | match.outcome;
}

static struct pgo_unit_match unpack(uint64_t value)
{
	return (struct pgo_unit_match){ (enum pgo_outcome)(uint32_t)value,
					(uint32_t)(value >> 32) };
}

/*
 * clang's front end gives no counters to much inline code, such as that of system headers, and GCC
 * writes those of an inline function only for the copy that the training build kept.
 */
static enum pgo_outcome outcome_of(const struct pgo_unit *unit,
				   const struct pgo_unit_function *function)
{
	if (function->outcome == PGO_OUTCOME_ABSENT &&
	    (unit->profile.kind == PGO_KIND_FRONT_END || unit->profile.kind == PGO_KIND_GCOV) &&
	    (function->flags & PGO_UNIT_FUNCTION_WEAK))
		return PGO_OUTCOME_EXEMPT;
	return function->outcome;
}

static bool add_function(struct pgo_unit_index *index, const char *name,
			 struct pgo_unit_match match)
{
	uint64_t *value = pgo_map_insert(&index->names, pgo_hash_text(name), 0, pack(match));

	if (!value)
		return false;

	struct pgo_unit_match other = unpack(*value);

	if (other.outcome != match.outcome)
		match.outcome = PGO_OUTCOME_UNKNOWN;
	if (other.unit != match.unit)
		match.unit = PGO_NO_INDEX;
	*value = pack(match);
	return true;
}

bool pgo_unit_index_add(struct pgo_unit_index *index, const struct pgo_unit *unit)
{
	uint32_t number = (uint32_t)index->units.count;

	if (!pgo_vec_push(&index->units, unit) ||
	    !pgo_map_reserve(&index->names, index->names.count + unit->functions.count))
		return false;
	index->complete += pgo_unit_has_profile(unit) && (unit->flags & PGO_UNIT_COMPLETE);
	index->unprofiled += !pgo_unit_has_profile(unit);
	for (size_t i = 0; i < unit->functions.count; i++) {
		const struct pgo_unit_function *function = &unit->functions.items[i];

		if (!(function->flags & PGO_UNIT_FUNCTION_REMOVED) &&
		    !add_function(index, function->name,
				  (struct pgo_unit_match){ outcome_of(unit, function), number }))
			return false;
	}
	return true;
}

void pgo_unit_index_deinit(struct pgo_unit_index *index)
{
	pgo_vec_deinit(&index->units);
	pgo_map_deinit(&index->names);
}

size_t pgo_name_stem_length(const char *name, size_t length)
{
	const char *dot = memrchr(name, '.', length);

	return dot ? (size_t)(dot - name) : 0;
}

static const uint64_t *find_name(const struct pgo_unit_index *index, const char *name)
{
	/* Real names have a handful; the limit keeps a look-up linear in the name's length. */
	static const unsigned max_suffixes = 16;
	const uint64_t *found = NULL;
	size_t length = strlen(name);

	for (unsigned tried = 0; !found && length && tried <= max_suffixes; tried++) {
		found = pgo_map_find(&index->names, pgo_hash(name, length, 0), 0);
		length = pgo_name_stem_length(name, length);
	}
	return found;
}

/* For a function of these units that none of them lists. */
static enum pgo_outcome outcome_of_unlisted(const struct pgo_unit_index *index,
					    const struct pgo_function *function)
{
	if (function->outcome == PGO_OUTCOME_RAN || function->outcome == PGO_OUTCOME_NEVER_RAN)
		return function->outcome;
	if (index->unprofiled == index->units.count)
		return PGO_OUTCOME_ABSENT;
	if (!function->name || index->complete + index->unprofiled < index->units.count)
		return PGO_OUTCOME_UNKNOWN;
	return PGO_OUTCOME_EXEMPT;
}

struct pgo_unit_match pgo_unit_index_find(const struct pgo_unit_index *index,
					  const struct pgo_function *function, bool covered)
{
	const uint64_t *found = function->name ? find_name(index, function->name) : NULL;
	struct pgo_unit_match match = { function->outcome, PGO_NO_INDEX };

	if (found)
		match = unpack(*found);
	else if (covered)
		match.outcome = outcome_of_unlisted(index, function);
	if (match.outcome == PGO_OUTCOME_UNKNOWN && found)
		match.outcome = function->outcome;
	return match;
}
