/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/map.h"

#include "base/vec.h"

enum {
	FIRST_CAPACITY = 16
};

uint64_t pgo_map_seed(void)
{
	/* Address-space randomisation supplies the entropy, with no state to share. */
	static const char anchor;

	return (uintptr_t)&anchor * 0x9e3779b97f4a7c15;
}

struct place {
	size_t slot;
	uint8_t tag;
};

/*
 * The key's slot, or the free one where it belongs. A free slot is never read, as reading a fresh
 * page before writing it would fault it in twice.
 */
PGO_INLINE struct place probe(const struct pgo_map *map, uint64_t a, uint64_t b)
{
	uint64_t hash = pgo_mix(pgo_mix(a ^ pgo_map_seed()) ^ b);
	uint8_t tag = (uint8_t)hash | 1;
	size_t i = (size_t)((pgo_u128)hash * map->capacity >> 64);

	while (map->tags[i] &&
	       (map->tags[i] != tag || map->slots[i].a != a || map->slots[i].b != b))
		i = i + 1 < map->capacity ? i + 1 : 0;
	return (struct place){ i, tag };
}

static void put(struct pgo_map *map, struct place place, struct pgo_map_slot slot)
{
	map->tags[place.slot] = place.tag;
	map->slots[place.slot] = slot;
	map->count++;
}

static size_t room_in(size_t capacity)
{
	return capacity / 4 * 3;
}

bool pgo_map_reserve(struct pgo_map *map, size_t count)
{
	if (count <= room_in(map->capacity))
		return true;

	struct pgo_map grown = { .capacity = PGO_MAX(count + count / 2 + FIRST_CAPACITY,
						     2 * map->capacity) };

	grown.slots = reallocarray(NULL, grown.capacity, sizeof(*grown.slots) + 1);
	if (!grown.slots)
		return false;
	pgo_advise_huge_pages(grown.slots, grown.capacity * sizeof(*grown.slots));
	grown.tags = memset(grown.slots + grown.capacity, 0, grown.capacity);
	for (size_t i = 0; i < map->capacity; i++)
		if (map->tags[i])
			put(&grown, probe(&grown, map->slots[i].a, map->slots[i].b), map->slots[i]);
	free(map->slots);
	*map = grown;
	return true;
}

uint64_t *pgo_map_find(const struct pgo_map *map, uint64_t a, uint64_t b)
{
	if (!map->count)
		return NULL;

	size_t slot = probe(map, a, b).slot;

	return map->tags[slot] ? &map->slots[slot].value : NULL;
}

uint64_t *pgo_map_insert(struct pgo_map *map, uint64_t a, uint64_t b, uint64_t initial)
{
	if (map->count >= room_in(map->capacity) && !pgo_map_reserve(map, map->count + 1))
		return NULL;

	struct place place = probe(map, a, b);

	if (!map->tags[place.slot])
		put(map, place, (struct pgo_map_slot){ a, b, initial });
	return &map->slots[place.slot].value;
}

void pgo_map_deinit(struct pgo_map *map)
{
	free(map->slots);
	*map = (struct pgo_map){ 0 };
}
