/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/debug_pairs.h"

#include "base/hash.h"
#include "base/map.h"
#include "support/memory.h"

enum key_kind {
	BY_BUILD_ID,
	BY_CRC
};

static uint64_t hash_of(const char *build_id)
{
	return pgo_hash(build_id, strlen(build_id), 0);
}

/* Of two debug files for one build, keeps the one that tells more. */
static void add_candidate(struct pgo_map *map, const struct checked_file *files, uint32_t number,
			  enum key_kind kind, uint64_t key)
{
	uint64_t *best = must_have(pgo_map_insert(map, kind, key, number));

	if (files[number].metadata > files[*best].metadata ||
	    (files[number].metadata == files[*best].metadata && files[number].record->has_dwarf &&
	     !files[*best].record->has_dwarf))
		*best = number;
}

static uint32_t find(const struct pgo_map *map, const struct checked_file *files,
		     const struct checked_file *file)
{
	const uint64_t *found = pgo_map_find(map, BY_BUILD_ID, hash_of(file->build_id));

	if (found && strcmp(files[*found].build_id, file->build_id) == 0)
		return (uint32_t)*found;
	found = file->debug_link ? pgo_map_find(map, BY_CRC, file->debug_link_crc) : NULL;
	return found ? (uint32_t)*found : PGO_NO_INDEX;
}

static bool is_debug_file(const struct checked_file *file)
{
	return file->debug_only || !file->has_code;
}

uint32_t *debug_pairs_find(const struct check_inputs *inputs)
{
	const struct checked_file *files = inputs->files.items;
	uint32_t *pairs = memory_array(inputs->files.count, sizeof(*pairs));
	struct pgo_map map = { 0 };

	for (uint32_t i = 0; i < inputs->files.count; i++) {
		if (is_debug_file(&files[i]) && *files[i].build_id)
			add_candidate(&map, files, i, BY_BUILD_ID, hash_of(files[i].build_id));
		if (is_debug_file(&files[i]) && files[i].crc.known)
			add_candidate(&map, files, i, BY_CRC, files[i].crc.value);
	}
	for (size_t i = 0; i < inputs->files.count; i++)
		pairs[i] = is_debug_file(&files[i]) ? PGO_NO_INDEX : find(&map, files, &files[i]);
	pgo_map_deinit(&map);
	return pairs;
}
