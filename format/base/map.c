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

/* The key's slot, or the free one where it belongs. */
PGO_INLINE struct pgo_map_slot *probe(const struct pgo_map *map, uint64_t a, uint64_t b)
{
	for (size_t i = (size_t)pgo_mix(pgo_mix(a ^ pgo_map_seed()) ^ b);; i++) {
		struct pgo_map_slot *slot = &map->slots[i & (map->capacity - 1)];

		if (!slot->used || (slot->a == a && slot->b == b))
			return slot;
	}
}

static size_t room_in(size_t capacity)
{
	return capacity / 4 * 3;
}

bool pgo_map_reserve(struct pgo_map *map, size_t count)
{
	struct pgo_map grown = { NULL, map->count, FIRST_CAPACITY };

	if (count <= room_in(map->capacity))
		return true;
	while (room_in(grown.capacity) < count)
		grown.capacity *= 2;
	grown.slots = calloc(grown.capacity, sizeof(*grown.slots));
	if (!grown.slots)
		return false;
	pgo_advise_huge_pages(grown.slots, grown.capacity * sizeof(*grown.slots));
	for (size_t i = 0; i < map->capacity; i++)
		if (map->slots[i].used)
			*probe(&grown, map->slots[i].a, map->slots[i].b) = map->slots[i];
	free(map->slots);
	*map = grown;
	return true;
}

uint64_t *pgo_map_find(const struct pgo_map *map, uint64_t a, uint64_t b)
{
	struct pgo_map_slot *slot = map->count ? probe(map, a, b) : NULL;

	return slot && slot->used ? &slot->value : NULL;
}

uint64_t *pgo_map_insert(struct pgo_map *map, uint64_t a, uint64_t b, uint64_t initial)
{
	if (map->count >= room_in(map->capacity) && !pgo_map_reserve(map, map->count + 1))
		return NULL;

	struct pgo_map_slot *slot = probe(map, a, b);

	if (!slot->used) {
		*slot = (struct pgo_map_slot){ a, b, initial, true };
		map->count++;
	}
	return &slot->value;
}

void pgo_map_deinit(struct pgo_map *map)
{
	free(map->slots);
	*map = (struct pgo_map){ 0 };
}
