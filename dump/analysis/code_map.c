/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/code_map.h"

#include "support/memory.h"

enum {
	LEAST_CELL_SIZE = 4,
	/* Fewer pages than this fit any instruction TLB. */
	FEW_PAGES = 64
};

/* The compiler leaves a few warm blocks among colder functions, where no link can gather them. */
static const double stretch_share = 0.95;

struct page_span {
	uint64_t first, last;
	double executions;
};

struct mapper {
	struct subject *subject;
	struct code_map map;
	PGO_VEC(uint64_t) section_starts; /* in the code laid end to end */
	PGO_VEC(struct page_span) hot_spans;
	uint64_t hot_range_bytes;
	double hot_executions;
};

static uint64_t divide_up(uint64_t amount, uint64_t unit)
{
	return amount / unit + (amount % unit != 0);
}

/* A small multiple of a power of two, so that rows start at round offsets. */
static uint64_t choose_cell_size(uint64_t code_bytes)
{
	uint64_t least = divide_up(code_bytes, CODE_MAP_COLUMNS * CODE_MAP_ROWS);
	uint64_t unit = LEAST_CELL_SIZE;

	while (unit * CODE_MAP_ROWS < least)
		unit *= 2;
	return PGO_MAX(divide_up(least, unit) * unit, unit);
}

static void lay_out_cells(struct mapper *m)
{
	const struct pgo_object *obj = m->subject->obj;
	struct code_map *map = &m->map;

	vec_reserve(&m->section_starts, obj->section_count);
	memset(m->section_starts.items, 0, obj->section_count * sizeof(uint64_t));
	for (size_t i = 0; i < obj->code.count; i++) {
		m->section_starts.items[obj->code.items[i]] = map->code_bytes;
		map->code_bytes =
			pgo_add_sat(map->code_bytes, obj->sections[obj->code.items[i]].size);
	}
	map->cell_size = choose_cell_size(map->code_bytes);

	uint64_t count = divide_up(map->code_bytes, map->cell_size);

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

static void add_hot_block(struct mapper *m, uint64_t address, uint32_t size, uint64_t count)
{
	struct page_span span = { address / CODE_PAGE_SIZE,
				  pgo_add_sat(address, size - 1) / CODE_PAGE_SIZE, (double)count };
	struct page_span *previous =
		m->hot_spans.count ? &m->hot_spans.items[m->hot_spans.count - 1] : NULL;

	m->map.hot_bytes += size;
	m->hot_executions += span.executions;
	if (previous && previous->first == span.first && previous->last == span.last)
		previous->executions += span.executions;
	else
		vec_push(&m->hot_spans, span);
}

static void map_range(struct mapper *m, const struct pgo_function *function,
		      const struct pgo_record *record, const struct pgo_range *range)
{
	const struct pgo_object *obj = m->subject->obj;
	bool is_object = pgo_object_is_relocatable(obj), hot = false;
	uint64_t place = m->section_starts.items[range->section] + range->address -
			 (is_object ? 0 : obj->sections[range->section].address);
	struct pgo_count threshold = m->subject->inventory->summary.hot_threshold;

	if (function->profile != PGO_PROFILE_RAN) {
		paint(m, function, place, range->size, function->max_count);
		return;
	}
	for (uint32_t i = 0; i < range->block_count; i++) {
		const struct pgo_block *block = &record->blocks[range->first_block + i];

		if (!block->size)
			continue;

		struct pgo_count count = pgo_function_block_count(function, record, block);

		paint(m, function, place + block->offset, block->size, count);
		if (count.value && count.value >= threshold.value) {
			add_hot_block(m, (is_object ? place : range->address) + block->offset,
				      block->size, count.value);
			hot = true;
		}
	}
	m->hot_range_bytes += hot ? range->size : 0;
}

static int by_first_page(const void *left, const void *right)
{
	const struct page_span *a = left, *b = right;

	return PGO_COMPARE(a->first, b->first);
}

/* Sorts the spans, and joins those that overlap. */
static void merge_spans(struct mapper *m)
{
	struct page_span *spans = m->hot_spans.items;
	size_t kept = 0;

	pgo_vec_sort(&m->hot_spans, by_first_page);
	for (size_t i = 0; i < m->hot_spans.count; i++) {
		if (kept && spans[i].first <= spans[kept - 1].last) {
			spans[kept - 1].last = PGO_MAX(spans[kept - 1].last, spans[i].last);
			spans[kept - 1].executions += spans[i].executions;
		} else {
			spans[kept++] = spans[i];
		}
	}
	m->hot_spans.count = kept;
}

static uint64_t shortest_stretch(const struct mapper *m)
{
	const struct page_span *spans = m->hot_spans.items;
	double needed = stretch_share * m->hot_executions, held = 0;
	uint64_t shortest = 0;

	for (size_t first = 0, last = 0; last < m->hot_spans.count; last++) {
		for (held += spans[last].executions; first <= last && held >= needed; first++) {
			uint64_t length = spans[last].last + 1 - spans[first].first;

			shortest = shortest ? PGO_MIN(shortest, length) : length;
			held -= spans[first].executions;
		}
	}
	return shortest;
}

static void count_pages(struct mapper *m)
{
	merge_spans(m);
	for (size_t i = 0; i < m->hot_spans.count; i++)
		m->map.hot_pages += m->hot_spans.items[i].last + 1 - m->hot_spans.items[i].first;
	m->map.stretch_pages = PGO_MAX(shortest_stretch(m), m->map.hot_pages);
	m->map.packed_block_pages = divide_up(m->map.hot_bytes, CODE_PAGE_SIZE);
	m->map.packed_function_pages = divide_up(m->hot_range_bytes, CODE_PAGE_SIZE);
}

struct code_map map_code(struct subject *subject)
{
	const struct pgo_inventory *inventory = subject->inventory;
	struct mapper m = { .subject = subject };

	if (!inventory->summary.total || !subject->obj->maps.count)
		return m.map;
	lay_out_cells(&m);
	for (size_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];
		const struct pgo_record *record =
			pgo_function_is_live(function) ? subject_record(subject, function) : NULL;

		for (uint32_t r = 0; record && r < record->range_count; r++)
			if (record->ranges[r].section && record->ranges[r].size)
				map_range(&m, function, record, &record->ranges[r]);
	}
	for (size_t i = 0; i < m.map.cells.count; i++)
		m.map.cells.items[i].heat =
			heat_of(&inventory->summary, m.map.cells.items[i].count);
	count_pages(&m);
	pgo_vec_free(&m.hot_spans);
	pgo_vec_free(&m.section_starts);
	return m.map;
}

/* Allows for padding, and for a start in the middle of a page. */
static bool is_about(uint64_t pages, uint64_t least)
{
	return pages <= least + least / 8 + 1;
}

enum locality code_map_locality(const struct code_map *map)
{
	uint64_t pages = map->stretch_pages;

	if (is_about(pages, map->packed_block_pages))
		return LOCALITY_PACKED;
	if (is_about(pages, map->packed_function_pages))
		return LOCALITY_GROUPED;
	if (map->hot_pages < FEW_PAGES ||
	    pages <= map->packed_function_pages + map->packed_function_pages / 2)
		return LOCALITY_LOOSE;
	return LOCALITY_SCATTERED;
}
