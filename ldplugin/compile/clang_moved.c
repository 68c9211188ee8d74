/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_moved.h"

#include <unistd.h>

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
	const struct pgo_names *names;
	const uint64_t *hashes;
	struct pgo_unit *unit;
	struct pgo_error *err;

	bool trained;	      /* the profile has a function that only this unit can define */
	bool has_own_entries; /* it has some under this unit's path, so nothing has moved */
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
		if (!function->flags && function->outcome != PGO_OUTCOME_EXEMPT)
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

static bool note_other(struct search *s, struct pgo_bytes name, struct pgo_bytes path,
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
	if (!pgo_profdata_match(s->evidence->profile, (const char *)name.data, name.size,
				s->hashes[function], &namesake.match, s->err))
		return false;
	source->namesakes++;
	source->has_same_hash |= namesake.match.outcome == PGO_OUTCOME_RAN ||
				 namesake.match.outcome == PGO_OUTCOME_NEVER_RAN;
	if (!pgo_vec_push(&s->namesakes, namesake))
		return pgo_fail_nomem(s->err);
	return true;
}

static bool read_names(struct search *s)
{
	const char *prefix = s->evidence->static_prefix;
	struct pgo_profdata_iterator iterator = { 0 };
	struct pgo_profdata_entry entry;
	enum pgo_step step;

	while ((step = pgo_profdata_next_entry(s->evidence->profile, &iterator, &entry, s->err)) ==
	       PGO_STEP_ITEM) {
		struct pgo_bytes path, symbol = pgo_profdata_split_name(entry.name, &path);

		if (!path.size)
			continue;

		uint32_t function =
			pgo_names_find(s->names, (const char *)symbol.data, symbol.size);

		if (path.size == strlen(prefix) && memcmp(path.data, prefix, path.size) == 0) {
			s->has_own_entries = true;
			if (function == PGO_NO_INDEX && !add_removed(s, entry, symbol))
				return false;
		} else if (!s->has_own_entries && !note_other(s, entry.name, path, function)) {
			return false;
		}
	}
	return step == PGO_STEP_END;
}

/*
 * Unrelated sources share static functions through their headers. So most of a source's functions
 * must be here, and it must have this file's name, or else have been renamed out of existence.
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
		    score > best_score && (same_name || (s->trained && access(path, F_OK) != 0))) {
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

bool clang_moved_find(const struct clang_evidence *evidence, const struct pgo_names *names,
		      const uint64_t *hashes, struct pgo_unit *unit, struct pgo_error *err)
{
	struct search s = { evidence, names, hashes, unit, err };
	bool ok = !is_worthwhile(&s) || read_names(&s);

	if (ok && !s.has_own_entries)
		mark_moved(&s);
	pgo_names_deinit(&s.paths);
	pgo_vec_deinit(&s.sources);
	pgo_vec_deinit(&s.namesakes);
	return ok;
}
