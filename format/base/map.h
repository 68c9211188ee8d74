/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A hash table from a pair of numbers to a number, typically an index into a vector. A zeroed map
 * is empty. Its order differs from run to run, so that no input can be made to collide: sort
 * whatever is taken from `slots` before it is shown.
 */
#ifndef PGOMETA_BASE_MAP_H
#define PGOMETA_BASE_MAP_H

#include "base/util.h"

struct pgo_map_slot {
	uint64_t a, b;
	uint64_t value;
};

struct pgo_map {
	struct pgo_map_slot *slots;
	size_t count, capacity;
	/* For each slot, 0 if it is free and otherwise a few bits of its key's hash. */
	uint8_t *tags;
};

static inline bool pgo_map_slot_is_used(const struct pgo_map *map, size_t slot)
{
	return map->tags[slot];
}

/* The key's value, or NULL. The pointer holds until the next insertion. */
uint64_t *pgo_map_find(const struct pgo_map *map, uint64_t a, uint64_t b);
/* The key's value, after adding it as `initial` if it is new. NULL if memory ran out. */
uint64_t *pgo_map_insert(struct pgo_map *map, uint64_t a, uint64_t b, uint64_t initial);
/* Makes room for `count` keys in all, which saves growing by steps. False if memory ran out. */
bool pgo_map_reserve(struct pgo_map *map, size_t count);
void pgo_map_deinit(struct pgo_map *map);

/* Differs from run to run; for other hash tables that hold untrusted keys. */
uint64_t pgo_map_seed(void);

static inline uint64_t pgo_mix(uint64_t value)
{
	pgo_u128 product = (pgo_u128)value * 0xd6e8feb86659fd93;

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#endif
