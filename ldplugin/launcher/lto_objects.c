/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/lto_objects.h"

#include <unistd.h>

#include "base/hash.h"
#include "elf/object.h"

#define SEVERAL UINT64_MAX

static bool index_sections(struct lto_objects *objects, const struct pgo_object *obj)
{
	uint64_t number = objects->paths.count - 1;

	for (uint32_t i = 1; i < obj->section_count; i++) {
		const struct pgo_section *section = &obj->sections[i];

		if (!(section->flags & SHF_ALLOC) || !section->size)
			continue;

		uint64_t *owner = pgo_map_insert(&objects->sections,
						 pgo_hash(section->name, strlen(section->name), 0),
						 section->size, number);

		if (!owner)
			return false;
		if (*owner != number)
			*owner = SEVERAL;
	}
	return true;
}

static bool add_object(struct lto_objects *objects, const char *path)
{
	struct pgo_error err;
	struct pgo_object *obj = pgo_object_open(path, &err);

	/* A task that generated nothing leaves an empty file. */
	if (!obj)
		return err.fault != PGO_E_NOMEM;

	bool ok = pgo_vec_push(&objects->paths, path) && index_sections(objects, obj);

	pgo_object_destroy(obj);
	return ok;
}

bool lto_objects_read(struct lto_objects *objects, const char *prefix)
{
	const char *path = prefix;

	for (size_t task = 1; path && access(path, F_OK) == 0; task++) {
		if (!add_object(objects, path))
			return false;
		path = pgo_arena_printf(&objects->arena, "%s%zu", prefix, task);
	}
	return path;
}

const char *lto_objects_find(const struct lto_objects *objects, const struct map_entry *entry)
{
	const uint64_t *owner =
		pgo_map_find(&objects->sections,
			     pgo_hash(entry->section.start, entry->section.length, 0), entry->size);

	return owner && *owner != SEVERAL ? objects->paths.items[*owner] : NULL;
}

void lto_objects_free(struct lto_objects *objects)
{
	pgo_vec_deinit(&objects->paths);
	pgo_map_deinit(&objects->sections);
	pgo_arena_deinit(&objects->arena);
}
