/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/listing_ranges.h"

#include "elf/symbols.h"
#include "support/memory.h"

static void add_function(struct binary *binary, const struct pgo_function *function,
			 listing_ranges *list)
{
	unsigned skipped = PGO_FUNCTION_DEAD;

	if (selection_is_all(binary->selection))
		skipped |= PGO_FUNCTION_FOLDED;
	if (function->flags & skipped)
		return;

	const struct pgo_record *record = binary_record(binary, function);

	for (uint32_t i = 0; record && i < record->range_count; i++) {
		const struct pgo_range *range = &record->ranges[i];

		if (range->section && range->block_count)
			vec_push(list,
				 (struct listing_range){ range->section, i, range->address,
							 range->address + range->size, function });
	}
}

/* As in objdump, a symbol without a size reaches to the next. */
static uint64_t end_of(struct symbolizer *symbolizer, const struct pgo_symbol *symbol)
{
	const struct pgo_section *section = &symbolizer->obj->sections[symbol->section];

	if (symbol->size)
		return symbol->value + symbol->size;
	return PGO_MIN(symbolizer_next(symbolizer, symbol->section, symbol->value),
		       section->address + section->size);
}

static void add_symbols(struct binary *binary, struct symbolizer *symbolizer, listing_ranges *list)
{
	const struct pgo_object *obj = binary->obj;
	struct pgo_count address = binary->selection->address;
	struct pgo_error err;

	if (!pgo_symbols_load(binary->obj, &err))
		binary_fail(binary, &err);
	for (size_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (pgo_section_is_code(&obj->sections[symbol->section]) &&
		    symbolizer_accepts(symbol) &&
		    (!address.known || address.value - symbol->value < symbol->size) &&
		    selection_fits_name(binary->selection, symbol->name))
			vec_push(list, (struct listing_range){ .section = symbol->section,
							       .start = symbol->value,
							       .end = end_of(symbolizer, symbol) });
	}
}

/* A symbol's code may be there already: through the map, or under another name. */
static void drop_repeats(listing_ranges *list)
{
	size_t count = 0;

	for (size_t i = 0; i < list->count; i++) {
		const struct listing_range *span = &list->items[i];
		const struct listing_range *last = count ? &list->items[count - 1] : NULL;

		if (span->function || !last || last->section != span->section ||
		    last->end <= span->start)
			list->items[count++] = *span;
	}
	list->count = count;
}

static int by_place(const void *left, const void *right)
{
	const struct listing_range *a = left, *b = right;

	if (a->section != b->section)
		return PGO_COMPARE(a->section, b->section);
	if (a->start != b->start)
		return PGO_COMPARE(a->start, b->start);
	if (!a->function != !b->function)
		return a->function ? -1 : 1;
	if (a->end != b->end)
		return PGO_COMPARE(a->end, b->end);
	return PGO_COMPARE((uintptr_t)a->function, (uintptr_t)b->function);
}

static void add_gap(listing_ranges *list, uint32_t section, uint64_t start, uint64_t end)
{
	if (start < end)
		vec_push(list,
			 (struct listing_range){ .section = section, .start = start, .end = end });
}

static listing_ranges with_gaps(const struct pgo_object *obj, const listing_ranges *mapped)
{
	listing_ranges all = { 0 };
	size_t next = 0;

	for (uint32_t i = 1; i < obj->section_count; i++) {
		const struct pgo_section *section = &obj->sections[i];
		uint64_t start = pgo_object_is_relocatable(obj) ? 0 : section->address;
		uint64_t at = start;

		for (; next < mapped->count && mapped->items[next].section == i; next++) {
			add_gap(&all, i, at, mapped->items[next].start);
			vec_push(&all, mapped->items[next]);
			at = PGO_MAX(at, mapped->items[next].end);
		}
		if (pgo_section_is_code(section))
			add_gap(&all, i, at, start + section->size);
	}
	return all;
}

listing_ranges listing_ranges_find(struct binary *binary, struct symbolizer *symbolizer)
{
	bool everything = selection_is_all(binary->selection);
	listing_ranges list = { 0 };

	for (size_t i = 0; binary->obj->maps.count && i < binary->selected.count; i++)
		add_function(binary, binary_function(binary, i), &list);
	if (!everything && !(list.count && selection_is_exact(binary->selection)))
		add_symbols(binary, symbolizer, &list);
	pgo_vec_sort(&list, by_place);
	drop_repeats(&list);
	if (!everything)
		return list;

	listing_ranges all = with_gaps(binary->obj, &list);

	pgo_vec_deinit(&list);
	return all;
}
