/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/lto_objects.h"

#include <dirent.h>
#include <errno.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/mapping.h"

struct object {
	const char *path;
	uint64_t number; /* UINT64_MAX if its name is no number */
	uint64_t hash;
	bool cached;
};

struct listing {
	PGO_VEC(struct object) objects;
	size_t damaged;
	struct pgo_arena arena;
};

/* A task that generated nothing leaves an empty file, and a cache may have dropped its entry. */
static bool list_object(struct listing *listing, struct object object)
{
	struct pgo_error err;
	struct pgo_bytes image;

	if (!pgo_mapping_open(object.path, &image, &err))
		return err.fault != PGO_E_NOMEM;

	struct pgo_object *obj =
		image.size ? pgo_object_create(image.data, image.size, &err) : NULL;
	bool whole = obj && obj->section_count, ok = obj || !image.size || err.fault != PGO_E_NOMEM;

	listing->damaged += image.size && !whole;
	object.hash = pgo_hash(image.data, image.size, 0);
	pgo_object_destroy(obj);
	pgo_mapping_deinit(&image);
	return whole ? pgo_vec_push(&listing->objects, object) : ok;
}

static bool list_objects(struct listing *listing, const char *directory, const char *cached_prefix)
{
	DIR *stream = opendir(directory);
	bool ok = stream || errno != ENOMEM;

	for (const struct dirent *entry; ok && stream && (entry = readdir(stream));) {
		const char *name = entry->d_name;
		char *end;
		uint64_t number = strtoull(name, &end, 10);
		struct object object = {
			.path = pgo_arena_printf(&listing->arena, "%s/%s", directory, name),
			.number = end > name && strcmp(end, ".o") == 0 ? number : UINT64_MAX,
			.cached = cached_prefix && pgo_starts_with(name, cached_prefix),
		};

		ok = object.path && (!pgo_ends_with(name, ".o") || list_object(listing, object));
	}
	if (stream)
		closedir(stream);
	return ok;
}

static int by_number_and_hash(const void *left, const void *right)
{
	const struct object *a = left, *b = right;

	return a->number != b->number ? PGO_COMPARE(a->number, b->number)
				      : PGO_COMPARE(a->hash, b->hash);
}

bool merge_add_lto_objects(struct merge *merge, const char *directory, const char *cached_prefix,
			   struct merge_lto_objects *ret)
{
	struct listing listing = { 0 };
	struct pgo_map hashes = { 0 };
	bool ok = list_objects(&listing, directory, cached_prefix);

	*ret = (struct merge_lto_objects){ .damaged = listing.damaged };
	pgo_vec_sort(&listing.objects, by_number_and_hash);
	for (size_t i = 0; ok && i < listing.objects.count; i++) {
		const struct object *object = &listing.objects.items[i];
		const uint64_t *first = pgo_map_insert(&hashes, object->hash, 0, i);

		ok = first;
		if (!ok || (object->cached && *first != i))
			continue;
		merge_add_input(merge, &(struct merge_source){ .path = object->path,
							       .role = MERGE_LINKED,
							       .generated = true });
		ret->added++;
	}
	pgo_map_deinit(&hashes);
	pgo_vec_deinit(&listing.objects);
	pgo_arena_deinit(&listing.arena);
	return ok;
}
