/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/archives.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/mapping.h"

enum key_kind {
	BY_OFFSET,
	BY_NAME
};

/* A thin archive's members are paths, which each linker's map spells in its own way. */
static uint64_t name_key(const char *name)
{
	name = basename(name);
	return pgo_hash(name, strlen(name), 0);
}

/* Last first, so that the first of a name leads its chain. */
static bool index_members(struct merge_archive *archive)
{
	for (size_t i = archive->members.count; i-- > 0;) {
		struct merge_member *entry = &archive->members.items[i];
		uint64_t *first = pgo_map_insert(&archive->index, BY_NAME,
						 name_key(entry->member.name), PGO_NO_INDEX);

		if (!first)
			return false;
		entry->next = (uint32_t)*first;
		*first = i;
		if (!pgo_map_insert(&archive->index, BY_OFFSET, entry->member.offset, i))
			return false;
	}
	return true;
}

static bool read_members(struct merge_archive *archive, const char *path, struct pgo_error *err)
{
	struct merge_member entry = { 0 };
	enum pgo_step step;

	if (!pgo_mapping_open(path, &archive->image, err))
		return false;
	if (!pgo_archive_has_magic(archive->image))
		return pgo_fail(err, PGO_E_FORMAT, "it is not an archive");
	archive->reader = pgo_archive_open(path, archive->image);
	while ((step = pgo_archive_next(&archive->reader, &entry.member, err)) == PGO_STEP_ITEM) {
		/* gold's map calls a nested archive's member by the name that reading it gives. */
		if (entry.member.nested_header &&
		    !pgo_archive_read(&archive->reader, &entry.member, &(struct pgo_bytes){ 0 },
				      err)) {
			if (err->fault == PGO_E_NOMEM)
				return false;
			continue;
		}
		if (!pgo_vec_push(&archive->members, entry))
			return pgo_fail_nomem(err);
	}
	/* A linker goes by the symbol index, and may never meet damage between the members. */
	if (step == PGO_STEP_ERROR && err->fault == PGO_E_NOMEM)
		return false;
	if (!index_members(archive))
		return pgo_fail_nomem(err);
	return true;
}

struct merge_archive *merge_archive_open(struct merge_archives *archives, const char *path,
					 struct pgo_error *err)
{
	uint32_t number = pgo_vec_reserve(&archives->all, 1)
				  ? pgo_names_add(&archives->paths, path, strlen(path))
				  : PGO_NO_INDEX;

	if (number == PGO_NO_INDEX) {
		pgo_fail_nomem(err);
		return NULL;
	}

	struct merge_archive *archive = &archives->all.items[number];

	if (number < archives->all.count)
		return archive;
	archives->all.count++;
	*archive = (struct merge_archive){ 0 };
	return read_members(archive, pgo_names_text(&archives->paths, number), err) ? archive
										    : NULL;
}

uint32_t merge_archive_find(const struct merge_archive *archive, const char *name, uint64_t offset)
{
	const uint64_t *found = name ? pgo_map_find(&archive->index, BY_NAME, name_key(name))
				     : pgo_map_find(&archive->index, BY_OFFSET, offset);

	return found ? (uint32_t)*found : PGO_NO_INDEX;
}

void merge_archives_deinit(struct merge_archives *archives)
{
	for (size_t i = 0; i < archives->all.count; i++) {
		struct merge_archive *archive = &archives->all.items[i];

		pgo_archive_deinit(&archive->reader);
		pgo_mapping_deinit(&archive->image);
		pgo_vec_deinit(&archive->members);
		pgo_map_deinit(&archive->index);
	}
	pgo_vec_deinit(&archives->all);
	pgo_names_deinit(&archives->paths);
}
