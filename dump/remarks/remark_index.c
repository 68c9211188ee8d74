/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_index.h"

#include "binary/binary.h"
#include "rules/glob.h"
#include "support/demangle.h"
#include "support/intern.h"
#include "support/memory.h"

/* Demangled, as a call to one variant of a constructor is often resolved to another, its alias. */
uint32_t remark_function_named(struct remark_index *index, const char *symbol)
{
	char *name = must_have(strndup(symbol, demangle_length_before_link(symbol)));
	char *demangled = demangle(name);
	const char *key = demangled ? demangled : name;
	uint32_t function = intern(&index->functions, key);

	free(demangled);
	free(name);
	return function;
}

uint32_t remark_function(struct remark_index *index, remark_text symbol)
{
	uint64_t *known =
		must_have(pgo_map_insert(&index->function_of_text, symbol, 0, PGO_NO_INDEX));

	if (*known == PGO_NO_INDEX)
		*known = remark_function_named(index, pgo_names_text(&index->log->texts, symbol));
	return (uint32_t)*known;
}

static uint32_t number_pair(struct pgo_map *map, uint64_t a, uint64_t b)
{
	const uint64_t *number = must_have(pgo_map_insert(map, a, b, map->count));

	return (uint32_t)*number;
}

uint32_t remark_site(struct remark_index *index, const struct remark *remark)
{
	/* A call without a line can be told from others only by its caller. */
	uint64_t within = remark->line ? remark->column : remark_function(index, remark->caller);
	uint32_t place = number_pair(&index->places, remark->file, within << 32 | remark->line);

	return number_pair(&index->sites, place, remark_function(index, remark->callee));
}

static bool match_function(struct remark_index *index, remark_text symbol, const char *glob)
{
	const char *name = remark_log_text(index->log, symbol);
	const struct selection selection = { &glob, 1 };

	return selection_fits_name(&selection, name) ||
	       pgo_glob_fits_name(
		       glob, pgo_names_text(&index->functions, remark_function(index, symbol)));
}

static bool match_file(struct remark_index *index, remark_text file, const char *glob)
{
	const char *tail = remark_log_text(index->log, file);

	while (!pgo_glob_fits_name(glob, tail)) {
		tail = strchr(tail, '/');
		if (!tail)
			return false;
		tail++;
	}
	return true;
}

/* Matches each text against each glob once. */
static bool remembered(struct remark_index *index, remark_text text, const char *glob,
		       bool (*match)(struct remark_index *, remark_text, const char *))
{
	const uint64_t undecided = 2;
	uint64_t question = (uint64_t)intern(&index->globs, glob) << 1 | (match == match_file);
	uint64_t *verdict = must_have(pgo_map_insert(&index->verdicts, text, question, undecided));

	if (*verdict == undecided)
		*verdict = text && match(index, text, glob);
	return *verdict;
}

bool remark_function_matches(struct remark_index *index, remark_text symbol, const char *glob)
{
	return remembered(index, symbol, glob, match_function);
}

bool remark_file_matches(struct remark_index *index, remark_text file, const char *glob)
{
	return remembered(index, file, glob, match_file);
}

const char *remark_inliner(const struct remark_log *log, const struct remark *remark)
{
	return remark->inliner ? remark_log_text(log, remark->inliner) : "unknown";
}

static bool any_matches(struct remark_index *index, remark_text text, string_list globs,
			bool (*match)(struct remark_index *, remark_text, const char *))
{
	for (size_t i = 0; i < globs.count; i++)
		if (remembered(index, text, globs.items[i], match))
			return true;
	return !globs.count;
}

bool remark_is_selected(struct remark_index *index, const struct remark *remark)
{
	const struct remark_filter *filter = &index->filter;

	return (!filter->phase || strcmp(filter->phase, remark_phase_name(remark->phase)) == 0) &&
	       (!filter->inliner ||
		strcmp(filter->inliner, remark_inliner(index->log, remark)) == 0) &&
	       any_matches(index, remark->file, filter->files, match_file) &&
	       (any_matches(index, remark->caller, filter->functions, match_function) ||
		any_matches(index, remark->callee, filter->functions, match_function));
}

void remark_index_deinit(struct remark_index *index)
{
	pgo_names_deinit(&index->functions);
	pgo_names_deinit(&index->globs);
	pgo_map_deinit(&index->function_of_text);
	pgo_map_deinit(&index->verdicts);
	pgo_map_deinit(&index->places);
	pgo_map_deinit(&index->sites);
}
