/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/code_map.h"

#include "support/memory.h"

enum {
	LEAST_CELL_SIZE = 4,
	MOST_UNITS_IN_CELL = 8
};

struct mapper {
	struct binary *binary;
	const struct heat_scale *scale;
	struct code_map map;
	PGO_VEC(uint64_t) section_starts; /* in the code laid end to end */
	struct hot_code hot;
};

/* A small multiple of a power of two, so that rows start at round offsets. */
static uint64_t choose_cell_size(uint64_t code_bytes)
{
	uint64_t least = pgo_divide_up(code_bytes, CODE_MAP_COLUMNS * CODE_MAP_ROWS);
	uint64_t unit = LEAST_CELL_SIZE;

	while (unit * MOST_UNITS_IN_CELL < least)
		unit *= 2;
	return PGO_MAX(pgo_divide_up(least, unit) * unit, unit);
}

static void lay_out_cells(struct mapper *m)
{
	const struct pgo_object *obj = m->binary->obj;
	struct code_map *map = &m->map;

	vec_reserve(&m->section_starts, obj->section_count);
	memset(m->section_starts.items, 0, obj->section_count * sizeof(uint64_t));
	for (size_t i = 0; i < obj->code.count; i++) {
		m->section_starts.items[obj->code.items[i]] = map->code_bytes;
		map->code_bytes =
			pgo_add_sat(map->code_bytes, obj->sections[obj->code.items[i]].size);
	}
	map->cell_size = choose_cell_size(map->code_bytes);

	uint64_t count = pgo_divide_up(map->code_bytes, map->cell_size);

	for (size_t i = 0; i < obj->code.count; i++) {
		const struct pgo_section *section = &obj->sections[obj->code.items[i]];
		uint64_t start = m->section_starts.items[obj->code.items[i]];

		while (map->cells.count < count) {
			uint64_t offset = map->cells.count * map->cell_size - start;

			if (offset >= section->size)
				break;
			vec_push(&map->cells, (struct code_cell){ section->address + offset });
		}
	}
}

static bool outweighs(struct pgo_count count, const struct code_cell *cell)
{
	return !cell->function || count.value > cell->count.value ||
	       (count.known && !cell->count.known);
}

static void paint(struct mapper *m, const struct pgo_function *function, uint64_t place,
		  uint32_t size, struct pgo_count count)
{
	struct code_map *map = &m->map;
	uint64_t last = pgo_add_sat(place, size - 1) / map->cell_size;

	for (uint64_t i = place / map->cell_size; i <= last && i < map->cells.count; i++) {
		if (outweighs(count, &map->cells.items[i])) {
			map->cells.items[i].function = function;
			map->cells.items[i].count = count;
		}
	}
}

static void map_range(struct mapper *m, const struct pgo_function *function,
		      const struct pgo_record *record, const struct pgo_range *range)
{
	const struct pgo_object *obj = m->binary->obj;
	bool is_object = pgo_object_is_relocatable(obj), hot = false;
	uint64_t place = m->section_starts.items[range->section] + range->address -
			 (is_object ? 0 : obj->sections[range->section].address);
	struct pgo_count threshold = m->scale->summary.hot_threshold;
	const struct pgo_count *observed = observed_heat_blocks(m->scale->traced, function);

	if (m->scale->traced ? !observed : pgo_function_is_suspect(function)) {
		paint(m, function, place, range->size, (struct pgo_count){ 0 });
		return;
	}
	if (!observed && function->profile != PGO_PROFILE_RAN) {
		paint(m, function, place, range->size, function->max_count);
		return;
	}
	for (uint32_t i = 0; i < range->block_count; i++) {
		const struct pgo_block *block = &record->blocks[range->first_block + i];

		if (!block->size)
			continue;

		struct pgo_count count =
			observed ? observed[range->first_block + i]
				 : pgo_function_block_count(function, record, block);

		paint(m, function, place + block->offset, block->size, count);
		if (count.value && count.value >= threshold.value) {
			locality_add_block(&m->hot,
					   (is_object ? place : range->address) + block->offset,
					   block->size, count.value);
			hot = true;
		}
	}
	m->hot.range_bytes += hot ? range->size : 0;
}

struct code_map code_map_make(struct binary *binary, const struct heat_scale *scale)
{
	const struct pgo_inventory *inventory = binary->inventory;
	struct mapper m = { .binary = binary, .scale = scale };

	if (!scale->summary.total || !binary->obj->maps.count)
		return m.map;
	lay_out_cells(&m);
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];
		const struct pgo_record *record =
			pgo_function_is_live(function) ? binary_record(binary, function) : NULL;

		for (uint32_t r = 0; record && r < record->range_count; r++)
			if (record->ranges[r].section && record->ranges[r].size)
				map_range(&m, function, record, &record->ranges[r]);
	}
	for (size_t i = 0; i < m.map.cells.count; i++)
		m.map.cells.items[i].heat = heat_of(&scale->summary, m.map.cells.items[i].count);
	m.map.hot = locality_measure(&m.hot);
	pgo_vec_deinit(&m.section_starts);
	return m.map;
}
