/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * ThinLTO makes an object of each source, but names the source there without its directory. Where
 * two sources share that name, a global function that a record lists tells them apart.
 */
#include "merge/lto_sources.h"

#include "base/hash.h"
#include "base/map.h"
#include "merge/hashes.h"

enum name_kind {
	RECORDED_FILE,
	UNRECORDED_FILE,
	RECORDED_FUNCTION /* neither static nor weak */
};

static uint64_t file_hash(const char *path)
{
	const char *name = basename(path);

	return pgo_hash(name, strlen(name), 0);
}

static bool index_unit(struct pgo_map *names, const struct pgo_unit *unit)
{
	const unsigned not_unique =
		PGO_UNIT_FUNCTION_LOCAL | PGO_UNIT_FUNCTION_WEAK | PGO_UNIT_FUNCTION_REMOVED;

	if (!unit->source)
		return true;

	uint64_t file = file_hash(unit->source);
	bool ambiguous = pgo_map_find(names, file, UNRECORDED_FILE);

	for (size_t i = 0; ambiguous && i < unit->functions.count; i++) {
		const struct pgo_unit_function *function = &unit->functions.items[i];

		if (!(function->flags & not_unique) &&
		    !pgo_map_insert(names, merge_name_hash(function->name), RECORDED_FUNCTION, 0))
			return false;
	}
	return pgo_map_insert(names, file, RECORDED_FILE, 0);
}

static bool index_names(struct pgo_map *names, const merge_input_list *ir)
{
	for (size_t i = 0; i < ir->count; i++) {
		const struct merge_input *input = ir->items[i];

		if (!input->facts.recorded && input->source_file &&
		    !pgo_map_insert(names, file_hash(input->source_file), UNRECORDED_FILE, 0))
			return false;
	}
	for (size_t i = 0; i < ir->count; i++)
		for (size_t u = 0; u < ir->items[i]->facts.units.count; u++)
			if (!index_unit(names, &ir->items[i]->facts.units.items[u]))
				return false;
	return true;
}

static enum merge_lto_source source_of(const struct pgo_map *names,
				       const struct merge_input *object)
{
	if (!object->source_file)
		return MERGE_LTO_SOURCE_UNKNOWN;

	uint64_t file = file_hash(object->source_file);

	if (!pgo_map_find(names, file, UNRECORDED_FILE))
		return pgo_map_find(names, file, RECORDED_FILE) ? MERGE_LTO_SOURCE_RECORDED
								: MERGE_LTO_SOURCE_UNKNOWN;
	for (size_t i = 0; i < object->definitions.count; i++)
		if (pgo_map_find(names, object->definitions.items[i].name_hash, RECORDED_FUNCTION))
			return MERGE_LTO_SOURCE_RECORDED;
	return MERGE_LTO_SOURCE_UNRECORDED;
}

static bool all_recorded(const merge_input_list *ir)
{
	for (size_t i = 0; i < ir->count; i++)
		if (!ir->items[i]->facts.recorded)
			return false;
	return true;
}

enum merge_lto_source *merge_lto_sources(const struct merge_selection *selection)
{
	const merge_input_list *objects = &selection->objects;
	bool recorded = all_recorded(&selection->ir);
	struct pgo_map names = { 0 };
	enum merge_lto_source *sources = recorded || index_names(&names, &selection->ir)
						 ? calloc(objects->count + 1, sizeof(*sources))
						 : NULL;

	for (size_t i = 0; sources && i < objects->count; i++)
		if (objects->items[i]->generated)
			sources[i] = recorded ? MERGE_LTO_SOURCE_RECORDED
					      : source_of(&names, objects->items[i]);
	pgo_map_deinit(&names);
	return sources;
}
