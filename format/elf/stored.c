/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/stored.h"

#include "base/hash.h"
#include "elf/bolt.h"

static void drop_pages(const void *obj, struct pgo_bytes piece)
{
	pgo_object_drop_pages(obj, piece);
}

/* Adds sections to a size, and to a hash that seeds the next section's. */
static bool measure_sections(struct pgo_object *obj, const uint32_t *sections, size_t count,
			     uint64_t *size, uint64_t *hash, struct pgo_error *err)
{
	for (size_t i = 0; i < count; i++) {
		struct pgo_bytes bytes;

		if (!pgo_section_data(obj, sections[i], &bytes, err))
			return false;
		*size += bytes.size;
		if (hash && bytes.size)
			*hash = pgo_hash_in_pieces(bytes, PGO_PAGE_WINDOW, *hash, drop_pages, obj);
	}
	return true;
}

/* eu-strip's debug file keeps the one code section that the block map is linked to. */
static bool has_all_code(const struct pgo_object *obj)
{
	for (size_t i = 0; i < obj->code.count; i++)
		if (obj->sections[obj->code.items[i]].type == SHT_NOBITS)
			return false;
	return true;
}

bool pgo_identity_of(struct pgo_object *obj, bool with_hashes, struct pgo_identity *ret,
		     struct pgo_error *err)
{
	*ret = (struct pgo_identity){ .target = obj->target, .build_id = obj->build_id };
	return measure_sections(obj, obj->maps.items, obj->maps.count, &ret->map_size,
				with_hashes ? &ret->map_hash : NULL, err) &&
	       measure_sections(obj, obj->code.items, has_all_code(obj) ? obj->code.count : 0,
				&ret->code_size, with_hashes ? &ret->code_hash : NULL, err);
}

static const char *difference(const struct pgo_identity *then, const struct pgo_identity *now,
			      bool hashed)
{
	/* rpm's debugedit gives a file a new build ID, so the hashes have the last word. */
	bool hashes_decide = hashed && (now->code_size || now->map_size);

	if (!hashes_decide && *now->build_id && *then->build_id &&
	    strcmp(now->build_id, then->build_id) != 0)
		return "the build ID";
	if (now->code_size &&
	    (now->code_size != then->code_size || (hashed && now->code_hash != then->code_hash)))
		return "the code";
	if (now->map_size &&
	    (now->map_size != then->map_size || (hashed && now->map_hash != then->map_hash)))
		return "the block map";
	return NULL;
}

enum pgo_stored pgo_stored_open(struct pgo_object *obj, bool thorough, struct pgo_meta *ret,
				struct pgo_error *err)
{
	uint32_t index = pgo_section_named(obj, PGO_META_SECTION);
	struct pgo_identity now;
	struct pgo_bytes bytes;

	if (!index || obj->sections[index].type == SHT_NOBITS)
		return PGO_STORED_ABSENT;
	if (!pgo_section_data(obj, index, &bytes, err))
		return PGO_STORED_UNREADABLE;
	if (!pgo_meta_open(bytes, ret, err) || (thorough && !pgo_meta_verify(ret, err))) {
		pgo_error_prefix(err, PGO_META_SECTION);
		return PGO_STORED_UNREADABLE;
	}
	if (!pgo_identity_of(obj, thorough, &now, err))
		return PGO_STORED_UNREADABLE;

	/* BOLT replaces the code and the build ID, but leaves the map as the link made it. */
	if (pgo_bolt_section(obj)) {
		now.build_id = "";
		now.code_size = 0;
	}

	const char *changed = difference(&ret->identity, &now, thorough);

	if (!changed)
		return PGO_STORED_CURRENT;
	pgo_error_set(err, PGO_E_MALFORMED,
		      "%s has changed since the link, so " PGO_META_SECTION
		      " no longer describes this file and is ignored",
		      changed);
	return PGO_STORED_OUTDATED;
}
