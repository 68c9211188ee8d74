/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/symbolizer.h"

#include "elf/stored.h"
#include "elf/symbols.h"
#include "support/memory.h"

/* About the cost of sorting, in linear searches. */
enum {
	MAX_UNSORTED_SEARCHES = 64
};

bool symbol_names_a_place(const struct pgo_symbol *symbol)
{
	bool is_label = symbol->type == STT_NOTYPE &&
			(symbol->name[0] == '$' || pgo_starts_with(symbol->name, ".L"));

	return symbol->section && *symbol->name && !is_label && symbol->type != STT_SECTION &&
	       symbol->type != STT_TLS;
}

static uint32_t rank_of(const struct pgo_symbol *symbol)
{
	return (symbol->type == STT_NOTYPE) * 4U + (symbol->binding == STB_LOCAL) * 2U +
	       (symbol->binding == STB_WEAK);
}

bool places_load(struct places *places, struct pgo_object *obj, struct pgo_error *err)
{
	*places = (struct places){ obj };
	places->stripped = pgo_object_is_stripped(obj);
	places->has_meta = places->stripped &&
			   pgo_stored_open(obj, false, &places->meta, err) == PGO_STORED_CURRENT;
	if (!pgo_symbols_load(obj, err))
		return false;
	vec_reserve(&places->list, obj->symbols.count);
	for (size_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol_names_a_place(symbol))
			vec_push(&places->list,
				 (struct place){ symbol->section, rank_of(symbol), symbol->value,
						 symbol->size, symbol->name });
	}
	return true;
}

void places_free(struct places *places)
{
	pgo_vec_free(&places->list);
}

static int by_address(const void *left, const void *right)
{
	const struct place *a = left, *b = right;

	return a->section != b->section ? PGO_COMPARE(a->section, b->section)
					: PGO_COMPARE(a->address, b->address);
}

/* The best name for an address comes last, where a search from above meets it. */
static int by_address_and_rank(const void *left, const void *right)
{
	const struct place *a = left, *b = right;
	int order = by_address(a, b);

	if (order)
		return order;
	return a->rank != b->rank ? PGO_COMPARE(b->rank, a->rank) : strcmp(b->name, a->name);
}

/* The last place before `key`, and the first from there on. Either can be NULL. */
struct neighbours {
	const struct place *before, *after;
};

static struct neighbours search_unsorted(const struct places *places, const struct place *key)
{
	struct neighbours found = { 0 };

	for (size_t i = 0; i < places->list.count; i++) {
		const struct place *place = &places->list.items[i];

		if (place->section != key->section)
			continue;
		if (place->address >= key->address) {
			if (!found.after || place->address < found.after->address)
				found.after = place;
		} else if (!found.before || by_address_and_rank(place, found.before) > 0) {
			found.before = place;
		}
	}
	return found;
}

static struct neighbours search(struct places *places, uint32_t section, uint64_t address)
{
	const struct place key = { .section = section, .address = address + 1 };
	const struct place *all = places->list.items;

	if (places->searches++ < MAX_UNSORTED_SEARCHES)
		return search_unsorted(places, &key);
	if (places->searches == MAX_UNSORTED_SEARCHES + 1)
		pgo_vec_sort(&places->list, by_address_and_rank);

	size_t next = pgo_vec_lower_bound(&places->list, &key, by_address);

	return (struct neighbours){
		next && all[next - 1].section == section ? &all[next - 1] : NULL,
		next < places->list.count && all[next].section == section ? &all[next] : NULL
	};
}

static bool find_stored(const struct places *places, uint64_t address, struct place *ret)
{
	struct pgo_function function;
	struct pgo_error unused;
	uint32_t row;

	if (!places->has_meta || !pgo_meta_find_address(&places->meta, address, &row, &unused) ||
	    row == PGO_NO_INDEX || !pgo_meta_function(&places->meta, row, &function, &unused) ||
	    !function.name || address - function.address >= function.size)
		return false;
	ret->address = function.address;
	ret->name = function.name;
	return true;
}

struct place places_find(struct places *places, uint32_t section, uint64_t address)
{
	const struct pgo_object *obj = places->obj;

	if (!section)
		section = pgo_section_at(obj, address);

	const struct place *symbol = search(places, section, address).before;
	struct place place = { .section = section,
			       .address = obj->sections[section].address,
			       .name = section ? obj->sections[section].name : NULL };

	/* In a stripped file, the symbol before is seldom the right one. */
	if (symbol && (!places->stripped || address - symbol->address < PGO_MAX(symbol->size, 1)))
		return *symbol;
	find_stored(places, address, &place);
	return place;
}

uint64_t places_next(struct places *places, uint32_t section, uint64_t address)
{
	const struct place *next = search(places, section, address).after;

	return next ? next->address : UINT64_MAX;
}
