/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * With a front-end profile, clang only counts the functions that did not fit. If there are none,
 * every function that the profile has was accepted. If there are some, the unit's IR shows which.
 */
#include "compile/clang_moved.h"
#include "compile/clang_outcomes.h"
#include "producers/clang_names.h"

struct matcher {
	const struct clang_evidence *evidence;
	struct pgo_unit *unit;
	struct pgo_names listed;
	struct pgo_error *err;
};

/* Of a function that the profile does not have. */
static enum pgo_outcome outcome_without_entry(const struct matcher *m, const char *name,
					      unsigned definition)
{
	/* Thunks, static initialisers, and parts and copies that the optimiser made. */
	bool generated = pgo_starts_with(name, "_ZT") || pgo_starts_with(name, "_GLOBAL__") ||
			 pgo_starts_with(name, "__cxx_") || pgo_starts_with(name, "__clang_") ||
			 (strchr(name, '.') && !strstr(name, ".__uniq."));

	if (!m->evidence->may_lack_functions || generated || (definition & DEFINITION_NO_COUNTERS))
		return PGO_OUTCOME_EXEMPT;
	if (definition & DEFINITION_ALIAS)
		return PGO_OUTCOME_UNKNOWN;
	/* What may come from a system header gets no counters either. */
	if (!pgo_starts_with(name, "_Z"))
		return definition && pgo_starts_with(name, "__") ? PGO_OUTCOME_UNKNOWN
								 : PGO_OUTCOME_ABSENT;

	bool is_own = !(definition & (DEFINITION_WEAK | DEFINITION_LOCAL)) ||
		      pgo_starts_with(name, "_ZL") || pgo_starts_with(name, "_ZN12_GLOBAL__N_");

	/* A special member can be implicit, or merely call another variant. */
	return is_own && !pgo_clang_is_special_member(name) ? PGO_OUTCOME_ABSENT
							    : PGO_OUTCOME_UNKNOWN;
}

/* Without a definition the function was inlined everywhere, and may be static or inline. */
static enum pgo_step find_entry(const struct matcher *m, const uint8_t *definition,
				struct pgo_unit_function *function, struct pgo_profdata_entry *ret)
{
	const char *name = function->name;

	if (!definition || (*definition & DEFINITION_LOCAL)) {
		enum pgo_step step = clang_outcomes_find_static(m->evidence, name, ret, m->err);

		function->flags = PGO_UNIT_FUNCTION_LOCAL;
		if (definition || step != PGO_STEP_END)
			return step;
		function->flags = PGO_UNIT_FUNCTION_WEAK;
	}
	return pgo_profdata_find(m->evidence->profile, name, strlen(name), ret, m->err);
}

static bool weigh(const struct matcher *m, struct pgo_profdata_entry entry, unsigned definition,
		  struct pgo_unit_function *function)
{
	struct pgo_profdata_record record;

	if (!pgo_profdata_heaviest(m->evidence->profile, entry, &record, m->err))
		return false;
	function->weight = pgo_known(record.weight);
	function->max_count = record.max_count;
	if (m->evidence->definitions->from_ir && !(definition & DEFINITION_HAS_COUNTS))
		function->outcome = PGO_OUTCOME_DISCARDED;
	else
		function->outcome = record.weight ? PGO_OUTCOME_RAN : PGO_OUTCOME_NEVER_RAN;
	return true;
}

static bool add_function(struct matcher *m, const char *name, size_t length)
{
	size_t count = m->listed.list.count;
	uint32_t number = pgo_names_add(&m->listed, name, length);

	if (number < count)
		return true;
	name = pgo_arena_text(&m->unit->arena, name, length);
	if (number == PGO_NO_INDEX || !name)
		return pgo_fail_nomem(m->err);

	const uint8_t *definition = definitions_find(m->evidence->definitions, name);
	unsigned flags = definition ? *definition : 0;
	struct pgo_unit_function function = { name, .flags = clang_outcomes_linkage(flags) };
	struct pgo_profdata_entry entry;
	enum pgo_step step = find_entry(m, definition, &function, &entry);

	if (step == PGO_STEP_ERROR)
		return false;
	if (step == PGO_STEP_END || (flags & DEFINITION_NO_COUNTERS)) {
		function.outcome =
			outcome_without_entry(m, name, definition ? flags : DEFINITION_LOCAL);
		/* It has neither code nor weight, so there is nothing to say of it. */
		if (!definition && function.outcome != PGO_OUTCOME_ABSENT)
			return true;
		if (!definition)
			function.flags = PGO_UNIT_FUNCTION_LOCAL;
	} else if (m->evidence->lacks_whole_unit) {
		/* clang has not said whether the functions from its headers fitted. */
		function.outcome = PGO_OUTCOME_UNKNOWN;
	} else if (!weigh(m, entry, flags, &function)) {
		return false;
	}
	if (!pgo_vec_push(&m->unit->functions, function))
		return pgo_fail_nomem(m->err);
	return true;
}

static bool match_all(struct matcher *m)
{
	const struct definitions *definitions = m->evidence->definitions;

	for (uint32_t i = 0; i < definitions->flags.count; i++) {
		const char *name = pgo_names_text(&definitions->names, i);
		const char *copy = strstr(name, ".specialized.");

		/* Such copies may be all that is left of a function. */
		if (!add_function(m, name, strlen(name)) ||
		    (copy && !add_function(m, name, (size_t)(copy - name))))
			return false;
	}
	for (size_t i = 0; !definitions->from_ir && i < m->evidence->function_count; i++) {
		const char *name = m->evidence->functions[i].name;

		if (!add_function(m, name, strlen(name)))
			return false;
	}
	return true;
}

bool clang_outcomes_of_front_end_profile(const struct clang_evidence *evidence,
					 struct pgo_unit *unit, struct pgo_error *err)
{
	struct matcher m = { evidence, unit, .err = err };
	bool ok = match_all(&m) && clang_moved_find(evidence, NULL, unit, err);

	pgo_names_deinit(&m.listed);
	return ok;
}
