/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/listing_ranges.h"

#include "elf/symbols.h"
#include "support/memory.h"

static void add_function(struct subject *subject, const struct pgo_function *function,
			 stretch_list *list)
{
	unsigned skipped = PGO_FUNCTION_DEAD;

	if (selection_is_all(subject->selection))
		skipped |= PGO_FUNCTION_FOLDED;
	if (function->flags & skipped)
		return;

	const struct pgo_record *record = subject_record(subject, function);

	for (uint32_t i = 0; record && i < record->range_count; i++) {
		const struct pgo_range *range = &record->ranges[i];

		if (range->section && range->block_count)
			vec_push(list, (struct stretch){ range->section, i, range->address,
							 range->address + range->size, function });
	}
}

/* As in objdump, a symbol without a size reaches to the next. */
static uint64_t end_of(struct places *places, const struct pgo_symbol *symbol)
{
	const struct pgo_section *section = &places->obj->sections[symbol->section];

	if (symbol->size)
		return symbol->value + symbol->size;
	return PGO_MIN(places_next(places, symbol->section, symbol->value),
		       section->address + section->size);
}

static void add_symbols(const struct subject *subject, struct places *places, stretch_list *list)
{
	const struct pgo_object *obj = subject->obj;
	struct pgo_count address = subject->selection->address;

	for (size_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (pgo_section_is_code(&obj->sections[symbol->section]) &&
		    symbol_names_a_place(symbol) &&
		    (!address.known || address.value - symbol->value < symbol->size) &&
		    selection_fits_name(subject->selection, symbol->name))
			vec_push(list, (struct stretch){ .section = symbol->section,
							 .start = symbol->value,
							 .end = end_of(places, symbol) });
	}
}

/* A symbol's code may be there already: through the map, or under another name. */
static void drop_repeats(stretch_list *list)
{
	size_t count = 0;

	for (size_t i = 0; i < list->count; i++) {
		const struct stretch *stretch = &list->items[i];
		const struct stretch *last = count ? &list->items[count - 1] : NULL;

		if (stretch->function || !last || last->section != stretch->section ||
		    last->end <= stretch->start)
			list->items[count++] = *stretch;
	}
	list->count = count;
}

static int by_place(const void *left, const void *right)
{
	const struct stretch *a = left, *b = right;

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

static void add_gap(stretch_list *list, uint32_t section, uint64_t start, uint64_t end)
{
	if (start < end)
		vec_push(list, (struct stretch){ .section = section, .start = start, .end = end });
}

static stretch_list with_gaps(const struct pgo_object *obj, const stretch_list *mapped)
{
	stretch_list all = { 0 };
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

stretch_list find_stretches(struct subject *subject, struct places *places)
{
	bool everything = selection_is_all(subject->selection);
	stretch_list list = { 0 };

	for (size_t i = 0; subject->obj->maps.count && i < subject->selected.count; i++)
		add_function(subject, subject_function(subject, i), &list);
	if (!everything && !(list.count && selection_is_exact(subject->selection)))
		add_symbols(subject, places, &list);
	pgo_vec_sort(&list, by_place);
	drop_repeats(&list);
	if (!everything)
		return list;

	stretch_list all = with_gaps(subject->obj, &list);

	pgo_vec_free(&list);
	return all;
}
