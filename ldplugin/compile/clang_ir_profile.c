/* SPDX-License-Identifier: GPL-3.0-or-later */
/* With an IR-level profile, clang prints each function's name and hash, and we look them up too. */
#include "compile/clang_moved.h"
#include "compile/clang_outcomes.h"

/* Set in the hashes of the context-sensitive round, which runs after inlining. */
#define CONTEXT_HASH_BIT ((uint64_t)1 << 60)

struct matcher {
	const struct clang_evidence *evidence;
	struct pgo_unit *unit;
	struct pgo_names names;	  /* numbered as the unit's functions */
	PGO_VEC(uint64_t) hashes; /* likewise */
	unsigned doubts;
	struct pgo_error *err;
};

static bool is_mangled(const char *name)
{
	return pgo_starts_with(name, "_Z");
}

/* Sets *ret, and adds to *flags if the look-up shows that the function is static. */
static bool look_up(struct matcher *m, const struct clang_function *function, unsigned *flags,
		    struct pgo_profdata_match *ret)
{
	const struct clang_evidence *evidence = m->evidence;
	const char *name = function->name;
	struct pgo_profdata_entry entry;

	*ret = (struct pgo_profdata_match){ .outcome = PGO_OUTCOME_ABSENT };
	if ((*flags & PGO_UNIT_FUNCTION_LOCAL) || !definitions_find(evidence->definitions, name)) {
		enum pgo_step step = clang_outcomes_find_static(evidence, name, &entry, m->err);

		if (step == PGO_STEP_ERROR)
			return false;
		if (step == PGO_STEP_ITEM) {
			*flags = PGO_UNIT_FUNCTION_LOCAL;
			return pgo_profdata_match(evidence->profile, (const char *)entry.name.data,
						  entry.name.size, function->hash, ret, m->err);
		}
	}
	return (*flags & PGO_UNIT_FUNCTION_LOCAL) ||
	       pgo_profdata_match(evidence->profile, name, strlen(name), function->hash, ret,
				  m->err);
}

/* A function without a symbol was inlined everywhere, so it is either static or inline. */
static unsigned guess_linkage(struct matcher *m, const struct pgo_unit_function *function)
{
	if (function->outcome == PGO_OUTCOME_ABSENT)
		return PGO_UNIT_FUNCTION_LOCAL;
	/* In C, the profile's function of that name can be another file's. */
	if (function->outcome == PGO_OUTCOME_DISCARDED && !is_mangled(function->name))
		m->doubts |= CLANG_DOUBT_LINKAGE;
	return PGO_UNIT_FUNCTION_WEAK;
}

static void set_outcome(struct pgo_unit_function *function, const struct pgo_profdata_match *match)
{
	function->outcome = match->outcome;
	function->weight =
		(struct pgo_count){ match->weight, match->outcome != PGO_OUTCOME_ABSENT };
	function->max_count = match->max_count;
}

static bool add_function(struct matcher *m, const struct clang_function *traced)
{
	const uint8_t *definition = definitions_find(m->evidence->definitions, traced->name);
	struct pgo_unit_function function = { traced->name, .flags = clang_outcomes_linkage(
								    definition ? *definition : 0) };
	struct pgo_profdata_match match;

	if (!look_up(m, traced, &function.flags, &match))
		return false;
	set_outcome(&function, &match);
	if (!definition && !function.flags)
		function.flags = guess_linkage(m, &function);
	if (function.outcome == PGO_OUTCOME_ABSENT) {
		if (definition && (*definition & DEFINITION_NO_COUNTERS))
			function.outcome = PGO_OUTCOME_EXEMPT;
		m->doubts |= CLANG_DOUBT_ABSENT;
	}
	if (pgo_names_add(&m->names, traced->name, strlen(traced->name)) == PGO_NO_INDEX ||
	    !pgo_vec_push(&m->hashes, traced->hash) || !pgo_vec_push(&m->unit->functions, function))
		return pgo_fail_nomem(m->err);
	return true;
}

/* Copies of an inline function are optimised differently, so clang lets their mismatches pass. */
static bool apply_context(struct matcher *m, const struct clang_function *traced,
			  struct pgo_unit_function *function)
{
	struct pgo_profdata_match match;
	unsigned flags = function->flags;

	if (!m->evidence->uses_context || (flags & PGO_UNIT_FUNCTION_WEAK) ||
	    function->outcome == PGO_OUTCOME_DISCARDED)
		return true;
	if (!look_up(m, traced, &flags, &match))
		return false;
	if (match.outcome == PGO_OUTCOME_DISCARDED)
		set_outcome(function, &match);
	return true;
}

static bool match_all(struct matcher *m)
{
	for (size_t i = 0; i < m->evidence->function_count; i++) {
		const struct clang_function *traced = &m->evidence->functions[i];
		uint32_t known = pgo_names_find(&m->names, traced->name, strlen(traced->name));

		if (!(traced->hash & CONTEXT_HASH_BIT)) {
			if (known == PGO_NO_INDEX && !add_function(m, traced))
				return false;
		} else if (known != PGO_NO_INDEX &&
			   !apply_context(m, traced, &m->unit->functions.items[known])) {
			return false;
		}
	}
	return clang_moved_find(m->evidence, m->hashes.items, m->unit, m->err);
}

bool clang_outcomes_of_ir_profile(const struct clang_evidence *evidence, struct pgo_unit *unit,
				  unsigned *doubts, struct pgo_error *err)
{
	struct matcher m = { evidence, unit, .err = err };
	bool ok = match_all(&m);

	*doubts = m.doubts;
	pgo_names_deinit(&m.names);
	pgo_vec_deinit(&m.hashes);
	return ok;
}
