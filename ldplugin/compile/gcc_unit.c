/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_unit.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/map.h"
#include "base/mapping.h"
#include "base/paths.h"
#include "compile/gcc_dump.h"
#include "compile/gcc_profile_path.h"
#include "profile/gcda.h"

/* Every function below fails only for lack of memory. */

static bool keep_path(struct pgo_unit *unit, const char *path, const char **ret)
{
	*ret = path ? pgo_path_relative(&unit->arena, path) : NULL;
	return *ret || !path;
}

static bool set_problem(struct pgo_unit *unit, enum pgo_profile_state state, const char *problem)
{
	unit->profile.state = state;
	unit->profile.problem = problem ? pgo_arena_strdup(&unit->arena, problem) : NULL;
	return unit->profile.problem;
}

/* The file fits if it lists as many functions as the unit has, with as many counters each. */
static bool note_fit(const char *path, const struct gcc_dump *dump, struct pgo_unit *unit)
{
	struct pgo_error err;
	struct pgo_gcda gcda;

	if (!pgo_gcda_read(&gcda, path, &err))
		return err.fault != PGO_E_NOMEM;

	bool same = gcda.functions.count == dump->functions.count;

	for (size_t i = 0; same && i < gcda.functions.count; i++)
		same = gcda.functions.items[i].counters == dump->functions.items[i].counters;
	if (same)
		unit->flags |= PGO_UNIT_NEARBY_FITS;
	pgo_gcda_deinit(&gcda);
	return true;
}

static bool describe_missing(const struct gcc_compile *compile, const char *path,
			     const struct gcc_dump *dump, struct pgo_unit *unit)
{
	struct gcc_nearby_profile nearby;

	unit->profile.state = PGO_STATE_MISSING;
	if (!gcc_profile_find_nearby(path, compile->base, compile->source, &unit->arena, &nearby))
		return false;
	return (!nearby.is_beside || note_fit(nearby.path, dump, unit)) &&
	       keep_path(unit, nearby.path, &unit->profile.nearby);
}

static bool describe_refused(const struct gcc_compile *compile, const struct pgo_gcda *gcda,
			     struct pgo_unit *unit)
{
	return set_problem(unit, PGO_STATE_DAMAGED,
			   pgo_arena_printf(&unit->arena,
					    "it is from GCC %u.%u, and GCC %s did not accept it",
					    gcda->gcc_major, gcda->gcc_minor, compile->version));
}

/* Whether GCC could read the file is known from its dump, unless that lists no function. */
static bool read_profile(const struct gcc_compile *compile, const char *path,
			 const struct gcc_dump *dump, struct pgo_unit *unit, struct pgo_gcda *gcda)
{
	struct pgo_error err;
	struct stat status;

	if (pgo_gcda_read(gcda, path, &err)) {
		if (dump->functions.count && !dump->has_profile)
			return describe_refused(compile, gcda, unit);
		unit->profile.state = PGO_STATE_READ;
		unit->profile.total = gcda->total;
		unit->profile.max_count = gcda->max_count;
		unit->profile.functions = gcda->functions.count;
		unit->profile.runs = gcda->runs;
		return true;
	}
	if (err.fault == PGO_E_NOMEM)
		return false;
	if (dump->has_profile)
		return set_problem(unit,
				   err.fault == PGO_E_VERSION ? PGO_STATE_NEWER : PGO_STATE_DAMAGED,
				   err.message);

	bool exists = stat(path, &status) == 0;

	if (!exists && (errno == ENOENT || errno == ENOTDIR))
		return describe_missing(compile, path, dump, unit);
	return set_problem(unit, exists && !status.st_size ? PGO_STATE_EMPTY : PGO_STATE_DAMAGED,
			   err.message);
}

static bool add_function(struct pgo_unit *unit, const struct gcc_dump *dump, uint32_t index)
{
	const struct gcc_dump_function *from = &dump->functions.items[index];
	struct pgo_unit_function function = {
		.name = pgo_arena_strdup(&unit->arena, pgo_names_text(&dump->symbols, index)),
		.outcome = PGO_OUTCOME_ABSENT,
		.flags = (from->local ? PGO_UNIT_FUNCTION_LOCAL : 0) |
			 (from->weak ? PGO_UNIT_FUNCTION_WEAK : 0),
	};

	if (from->accepted) {
		function.outcome = from->weight ? PGO_OUTCOME_RAN : PGO_OUTCOME_NEVER_RAN;
		function.weight = pgo_known(from->weight);
		function.max_count = from->max_count;
	} else if (dump->has_profile && unit->profile.state != PGO_STATE_READ) {
		/* GCC read a file that we cannot, so what it holds for this function is unknown. */
		function.outcome = PGO_OUTCOME_UNKNOWN;
	}
	return function.name && pgo_vec_push(&unit->functions, function);
}

/* In partial training, GCC sets aside on purpose the counts of what never ran. */
static void discard(struct pgo_unit *unit, size_t index, const struct pgo_gcda_function *counts)
{
	struct pgo_unit_function *function = &unit->functions.items[index];

	function->outcome = !counts->weight && (unit->flags & PGO_UNIT_PARTIAL_TRAINING)
				    ? PGO_OUTCOME_NEVER_RAN
				    : PGO_OUTCOME_DISCARDED;
	function->weight = pgo_known(counts->weight);
	function->max_count = counts->max_count;
}

/* Numbers the records with as many counters, in order. NULL if memory ran out. */
static uint64_t *tally_of(struct pgo_map *tallies, uint32_t counters, bool taken)
{
	return pgo_map_insert(tallies, counters, taken, 0);
}

struct weighing {
	struct pgo_map idents;	  /* ident -> function */
	struct pgo_map unclaimed; /* (counters, n) -> the nth such record that no function claims */
	struct pgo_map tallies;
};

static bool match_by_ident(struct weighing *w, struct pgo_unit *unit, const struct gcc_dump *dump,
			   const struct pgo_gcda *gcda)
{
	for (size_t i = 0; i < dump->functions.count; i++)
		if (!pgo_map_insert(&w->idents, dump->functions.items[i].ident, 0, i))
			return false;
	for (size_t i = 0; i < gcda->functions.count; i++) {
		const struct pgo_gcda_function *counts = &gcda->functions.items[i];
		const uint64_t *owner = pgo_map_find(&w->idents, counts->ident, 0);

		if (owner) {
			if (!dump->functions.items[*owner].accepted)
				discard(unit, *owner, counts);
			continue;
		}

		uint64_t *tally = tally_of(&w->tallies, counts->counters, false);

		if (!tally || !pgo_map_insert(&w->unclaimed, counts->counters, (*tally)++, i))
			return false;
	}
	return true;
}

/*
 * A function's ident changes with its name, and a static one's also with the paths of its source
 * and object. But the file lists functions in the dump's order, with as many counters.
 */
static bool match_by_order(struct weighing *w, struct pgo_unit *unit, const struct gcc_dump *dump,
			   const struct pgo_gcda *gcda)
{
	bool moved = true;

	for (size_t i = 0; i < dump->functions.count; i++)
		moved &= !dump->functions.items[i].local || !dump->functions.items[i].accepted;
	for (size_t i = 0; i < dump->functions.count; i++) {
		const struct gcc_dump_function *from = &dump->functions.items[i];
		struct pgo_unit_function *function = &unit->functions.items[i];

		if (function->outcome != PGO_OUTCOME_ABSENT)
			continue;

		uint64_t *tally = tally_of(&w->tallies, from->counters, true);

		if (!tally)
			return false;

		const uint64_t *record = pgo_map_find(&w->unclaimed, from->counters, (*tally)++);

		if (!record)
			continue;
		discard(unit, i, &gcda->functions.items[*record]);
		if (from->local && moved)
			function->flags |= PGO_UNIT_FUNCTION_MOVED;
	}
	return true;
}

static bool list_functions(struct pgo_unit *unit, const struct gcc_dump *dump,
			   const struct pgo_gcda *gcda)
{
	struct weighing w = { 0 };

	for (uint32_t i = 0; i < dump->functions.count; i++)
		if (!add_function(unit, dump, i))
			return false;
	unit->flags |= PGO_UNIT_COMPLETE;
	if (unit->profile.state != PGO_STATE_READ)
		return true;

	bool ok = match_by_ident(&w, unit, dump, gcda) && match_by_order(&w, unit, dump, gcda);

	pgo_map_deinit(&w.idents);
	pgo_map_deinit(&w.unclaimed);
	pgo_map_deinit(&w.tallies);
	return ok;
}

/* Without the dump, nothing tells which of the file's counts GCC accepted. */
static bool add_unverified(struct pgo_unit *unit)
{
	struct pgo_unit_function all = { "*", PGO_OUTCOME_UNKNOWN, PGO_UNIT_FUNCTION_LOCAL,
					 pgo_known(unit->profile.total), unit->profile.max_count };

	return unit->profile.state != PGO_STATE_READ || pgo_vec_push(&unit->functions, all);
}

static bool describe_counts(const struct gcc_compile *compile, const struct gcc_options *options,
			    struct pgo_unit *unit)
{
	const char *path = gcc_profile_path(options, compile->base, &unit->arena);
	struct pgo_bytes text = { 0 };
	struct gcc_dump dump = { 0 };
	struct pgo_gcda gcda = { 0 };
	struct pgo_error err;
	bool ok = path && keep_path(unit, path, &unit->profile.path);

	if (ok && compile->dump)
		ok = pgo_mapping_open(compile->dump, &text, &err)
			     ? gcc_dump_read(&dump, gcc_text_over(text))
			     : err.fault != PGO_E_NOMEM;
	/* Training writes no file for a unit without functions, but this one may have had some. */
	if (ok && (!dump.is_whole || dump.functions.count || pgo_is_regular_file(path)))
		ok = read_profile(compile, path, &dump, unit, &gcda);
	if (ok)
		ok = dump.is_whole ? list_functions(unit, &dump, &gcda) : add_unverified(unit);
	/* In a profile directory, the file's name spells out the working directory. */
	if (ok && unit->profile.state == PGO_STATE_READ && options->profile_directory)
		ok = keep_path(unit, options->profile_directory, &unit->profile.path);
	pgo_gcda_deinit(&gcda);
	gcc_dump_deinit(&dump);
	pgo_mapping_deinit(&text);
	return ok;
}

bool gcc_unit_describe(const struct gcc_compile *compile, const struct gcc_options *options,
		       struct pgo_unit *unit)
{
	unit->compiler = PGO_COMPILER_GCC;
	unit->compiler_version = compile->version;
	unit->optimisation = options->optimisation ? options->optimisation : "-O0";
	/* The options are then the link's, which say nothing of how the sources were compiled. */
	if (compile->partition) {
		unit->flags = PGO_UNIT_PARTITION;
		return true;
	}
	unit->flags = (options->instruments ? PGO_UNIT_INSTRUMENTED : 0) |
		      (options->lto ? PGO_UNIT_LTO : 0) |
		      (options->partial_training ? PGO_UNIT_PARTIAL_TRAINING : 0);
	if (!keep_path(unit, compile->source, &unit->source))
		return false;
	if (options->uses_samples) {
		unit->profile.kind = PGO_KIND_SAMPLE;
		return keep_path(unit, options->sample_profile, &unit->profile.path);
	}
	unit->profile.kind = options->uses_counts ? PGO_KIND_GCOV : PGO_KIND_NONE;
	return !options->uses_counts || describe_counts(compile, options, unit);
}
