/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_moved.h"

#include <unistd.h>

enum {
	ZERO_SEARCH_ENTRIES = 1000
};

/* Another source of which the profile has static functions. */
struct other_source {
	uint64_t entries;
	uint64_t
		namesakes; /* entries named as a static function that this unit found nothing for */
	bool has_same_hash; /* one of those also has the same control flow */
};

struct namesake {
	uint32_t source, function;
	struct pgo_profdata_match match;
};

struct search {
	const struct clang_evidence *evidence;
	const uint64_t *hashes;
	struct pgo_unit *unit;
	struct pgo_error *err;

	bool trained;		/* the profile has a function that only this unit can define */
	bool has_own_entries;	/* it has some under this unit's path, so nothing has moved */
	bool has_zeros;		/* it keeps what never ran, so it is not sparse */
	struct pgo_names names; /* numbered as the unit's functions */
	struct pgo_names paths;
	PGO_VEC(struct other_source) sources; /* numbered by `paths` */
	PGO_VEC(struct namesake) namesakes;
};

static bool is_absent_static(const struct pgo_unit_function *function)
{
	return function->outcome == PGO_OUTCOME_ABSENT &&
	       (function->flags & PGO_UNIT_FUNCTION_LOCAL);
}

/* Reading all the profile's names takes time, and tells nothing of a unit that never ran. */
static bool is_worthwhile(struct search *s)
{
	bool lacks_static = false, lacks_global = false;

	for (size_t i = 0; i < s->unit->functions.count; i++) {
		const struct pgo_unit_function *function = &s->unit->functions.items[i];
		/* The "main" in the profile can be that of another program. */
		bool lacked = function->outcome == PGO_OUTCOME_ABSENT ||
			      (function->outcome == PGO_OUTCOME_DISCARDED &&
			       strcmp(function->name, "main") == 0);

		lacks_static |= is_absent_static(function);
		s->has_own_entries |=
			function->weight.known && (function->flags & PGO_UNIT_FUNCTION_LOCAL);
		if (!function->flags && (lacked || function->weight.known))
			*(lacked ? &lacks_global : &s->trained) = true;
	}
	return lacks_static && (s->trained || !lacks_global);
}

static bool add_removed(struct search *s, struct pgo_profdata_entry entry, struct pgo_bytes symbol)
{
	struct pgo_profdata_record record;

	if (!pgo_profdata_heaviest(s->evidence->profile, entry, &record, s->err))
		return false;

	struct pgo_unit_function function = {
		.name = pgo_arena_text(&s->unit->arena, (const char *)symbol.data, symbol.size),
		.flags = PGO_UNIT_FUNCTION_LOCAL | PGO_UNIT_FUNCTION_REMOVED,
		.weight = pgo_known(record.weight),
		.max_count = record.max_count,
	};

	if (record.weight && !(function.name && pgo_vec_push(&s->unit->functions, function)))
		return pgo_fail_nomem(s->err);
	return true;
}

static bool match(const struct search *s, struct pgo_profdata_entry entry,
		  struct namesake *namesake)
{
	struct pgo_profdata_record record;

	if (s->hashes)
		return pgo_profdata_match(s->evidence->profile, (const char *)entry.name.data,
					  entry.name.size, s->hashes[namesake->function],
					  &namesake->match, s->err);
	if (!pgo_profdata_heaviest(s->evidence->profile, entry, &record, s->err))
		return false;
	namesake->match =
		(struct pgo_profdata_match){ PGO_OUTCOME_RAN, record.weight, record.max_count };
	return true;
}

static bool note_other(struct search *s, struct pgo_profdata_entry entry, struct pgo_bytes path,
		       uint32_t function)
{
	struct namesake namesake = { pgo_names_add(&s->paths, (const char *)path.data, path.size),
				     function };

	if (namesake.source == PGO_NO_INDEX || !pgo_vec_reserve(&s->sources, 1))
		return pgo_fail_nomem(s->err);
	if (namesake.source == s->sources.count)
		s->sources.items[s->sources.count++] = (struct other_source){ 0 };

	struct other_source *source = &s->sources.items[namesake.source];

	source->entries++;
	if (function == PGO_NO_INDEX || !is_absent_static(&s->unit->functions.items[function]))
		return true;
	if (!match(s, entry, &namesake))
		return false;
	source->namesakes++;
	source->has_same_hash |= namesake.match.outcome == PGO_OUTCOME_RAN ||
				 namesake.match.outcome == PGO_OUTCOME_NEVER_RAN;
	if (!pgo_vec_push(&s->namesakes, namesake))
		return pgo_fail_nomem(s->err);
	return true;
}

static bool look_for_zeros(struct search *s, struct pgo_profdata_entry entry)
{
	struct pgo_profdata_record record;

	if (!pgo_profdata_heaviest(s->evidence->profile, entry, &record, s->err))
		return false;
	s->has_zeros = record.counters && !record.weight;
	return true;
}

static bool index_functions(struct search *s)
{
	for (size_t i = 0; i < s->unit->functions.count; i++) {
		const char *name = s->unit->functions.items[i].name;

		if (pgo_names_add(&s->names, name, strlen(name)) == PGO_NO_INDEX)
			return pgo_fail_nomem(s->err);
	}
	return true;
}

static bool read_names(struct search *s)
{
	const char *prefix = s->evidence->static_prefix;
	size_t prefix_length = strlen(prefix);
	struct pgo_profdata_iterator iterator = { 0 };
	struct pgo_profdata_entry entry;
	enum pgo_step step;

	while ((step = pgo_profdata_next_entry(s->evidence->profile, &iterator, &entry, s->err)) ==
	       PGO_STEP_ITEM) {
		struct pgo_bytes path, symbol = pgo_profdata_split_name(entry.name, &path);
		bool own = path.size == prefix_length && memcmp(path.data, prefix, path.size) == 0;

		if (!s->has_zeros && iterator.seen <= ZERO_SEARCH_ENTRIES &&
		    !look_for_zeros(s, entry))
			return false;
		if (!path.size || (!own && s->has_own_entries))
			continue;

		uint32_t function =
			pgo_names_find(&s->names, (const char *)symbol.data, symbol.size);

		s->has_own_entries |= own;
		if (own && function == PGO_NO_INDEX && !add_removed(s, entry, symbol))
			return false;
		if (!own && !note_other(s, entry, path, function))
			return false;
	}
	return step == PGO_STEP_END;
}

/*
 * Unrelated sources share static functions through their headers. So most of a source's functions
 * must be here, and it must have this file's name, or else have been renamed out of existence.
 * In a sparse profile, this unit's own functions may just never have run.
 */
static uint32_t find_former_source(const struct search *s)
{
	const char *name = basename(s->evidence->static_prefix);
	uint32_t best = PGO_NO_INDEX;
	uint64_t best_score = 0;

	for (uint32_t i = 0; i < s->sources.count; i++) {
		const struct other_source *source = &s->sources.items[i];
		const char *path = pgo_names_text(&s->paths, i);
		bool same_name = strcmp(basename(path), name) == 0;
		uint64_t score = source->namesakes + (same_name ? UINT32_MAX : 0);

		if (source->has_same_hash && 2 * source->namesakes > source->entries &&
		    score > best_score &&
		    (same_name || (s->trained && s->has_zeros && access(path, F_OK) != 0))) {
			best = i;
			best_score = score;
		}
	}
	return best;
}

static void mark_moved(struct search *s)
{
	uint32_t former = find_former_source(s);

	for (size_t i = 0; i < s->namesakes.count; i++) {
		const struct namesake *namesake = &s->namesakes.items[i];
		struct pgo_unit_function *function = &s->unit->functions.items[namesake->function];

		if (namesake->source != former)
			continue;
		function->outcome = PGO_OUTCOME_DISCARDED;
		function->flags |= PGO_UNIT_FUNCTION_MOVED;
		function->weight = pgo_known(namesake->match.weight);
		function->max_count = namesake->match.max_count;
	}
}

bool clang_moved_find(const struct clang_evidence *evidence, const uint64_t *hashes,
		      struct pgo_unit *unit, struct pgo_error *err)
{
	struct search s = { evidence, hashes, unit, err };
	bool ok = !is_worthwhile(&s) || (index_functions(&s) && read_names(&s));

	if (ok && !s.has_own_entries)
		mark_moved(&s);
	pgo_names_deinit(&s.names);
	pgo_names_deinit(&s.paths);
	pgo_vec_deinit(&s.sources);
	pgo_vec_deinit(&s.namesakes);
	return ok;
}
