/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/source_map.h"

#include "support/memory.h"

uint64_t source_address(const struct source_map *map, uint32_t section, uint64_t offset)
{
	if (map && section < map->section_count)
		return map->section_addresses[section] + offset;
	return offset;
}

static int range_ends_by(const void *range, const void *address)
{
	return ((const struct source_range *)range)->end <= *(const uint64_t *)address ? -1 : 1;
}

static int row_ends_by(const void *row, const void *address)
{
	return ((const struct source_row *)row)->end <= *(const uint64_t *)address ? -1 : 1;
}

static size_t first_range_ending_after(const source_ranges *ranges, uint64_t address)
{
	return pgo_vec_lower_bound(ranges, &address, range_ends_by);
}

static size_t first_row_ending_after(const source_rows *rows, uint64_t address)
{
	return pgo_vec_lower_bound(rows, &address, row_ends_by);
}

uint32_t source_section_of(const struct source_map *map, uint64_t *address)
{
	size_t i = first_range_ending_after(&map->sections, *address);

	if (i == map->sections.count)
		return 0;
	*address -= map->sections.items[i].start;
	return map->sections.items[i].owner;
}

const struct source_row *source_first_row(struct source_map *map, uint64_t start, uint64_t end)
{
	if (!map || start >= end)
		return NULL;
	for (size_t i = first_range_ending_after(&map->units, start);
	     i < map->units.count && map->units.items[i].start < end; i++) {
		const struct source_range *range = &map->units.items[i];
		const source_rows *rows = map->load_unit(map, range->owner);
		size_t row = first_row_ending_after(rows, PGO_MAX(start, range->start));

		if (row < rows->count && rows->items[row].start < PGO_MIN(end, range->end))
			return &rows->items[row];
	}
	return NULL;
}

const struct source_row *source_row_at(struct source_map *map, uint64_t address)
{
	return source_first_row(map, address, address + 1);
}

const source_rows *source_unit_at(struct source_map *map, uint64_t address)
{
	return map->load_unit(
		map, map->units.items[first_range_ending_after(&map->units, address)].owner);
}

const struct source_scope *source_outermost(const struct source_row *row)
{
	const struct source_scope *scope = row ? row->scope : NULL;

	while (scope && scope->caller)
		scope = scope->caller;
	return scope;
}

const char *source_function_at(struct source_map *map, uint64_t address)
{
	const struct source_scope *scope = source_outermost(source_row_at(map, address));

	return scope ? scope->function : NULL;
}

void source_stack_of(const struct source_row *row, source_stack *stack)
{
	stack->count = 0;
	if (!row)
		return;

	struct source_position position = row->position;

	if (!row->scope)
		vec_push(stack, (struct source_frame){ .position = position });
	for (const struct source_scope *scope = row->scope; scope; scope = scope->caller) {
		vec_push(stack,
			 (struct source_frame){ scope->function, scope->decl_line, position });
		position = scope->call;
	}
}

/* Of ranges that start together, the winner comes last. */
static int compare_ranges(const void *left, const void *right)
{
	const struct source_range *a = left, *b = right;

	if (a->start != b->start)
		return PGO_COMPARE(a->start, b->start);
	return a->depth != b->depth ? PGO_COMPARE(a->depth, b->depth)
				    : PGO_COMPARE(b->owner, a->owner);
}

/* Gives the code from `at` to `limit` to the topmost open range that holds it. */
static void emit_until(source_ranges *open, uint64_t at, uint64_t limit, source_ranges *flat)
{
	while (open->count && at < limit) {
		struct source_range piece = open->items[open->count - 1];

		if (piece.end <= at) {
			open->count--;
			continue;
		}
		piece.start = at;
		piece.end = at = PGO_MIN(piece.end, limit);
		vec_push(flat, piece);
	}
}

void source_flatten(source_ranges *ranges)
{
	source_ranges open = { 0 }, flat = { 0 };

	pgo_vec_sort(ranges, compare_ranges);
	for (size_t i = 0; i < ranges->count; i++) {
		uint64_t next = i + 1 < ranges->count ? ranges->items[i + 1].start : UINT64_MAX;

		vec_push(&open, ranges->items[i]);
		emit_until(&open, ranges->items[i].start, next, &flat);
	}
	pgo_vec_deinit(&open);
	pgo_vec_deinit(ranges);
	*ranges = flat;
}

struct source_position source_position_of_function(struct source_map *source, uint64_t address)
{
	const struct source_row *row = source_row_at(source, address);

	if (!row)
		return (struct source_position){ 0 };

	struct source_position position = { row->position.file, row->position.line };

	for (const struct source_scope *scope = row->scope; scope; scope = scope->caller) {
		if (scope->caller)
			position.file = scope->call.file;
		else if (scope->decl_line)
			position.line = scope->decl_line;
	}
	return position;
}
