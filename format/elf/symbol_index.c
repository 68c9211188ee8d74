/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the symbol for an address. */
#include "base/fail.h"
#include "base/sort.h"
#include "elf/bolt.h"
#include "elf/opd.h"
#include "elf/symbols.h"

/* Labels and mapping symbols have no size; the "f.cold" of a split function has one. */
static bool is_lesser_name(const struct pgo_symbol *symbol)
{
	return symbol->type == STT_GNU_IFUNC || (symbol->type == STT_NOTYPE && symbol->size);
}

static uint32_t section_key(const struct pgo_object *obj, uint32_t section)
{
	return pgo_object_is_relocatable(obj) ? section : 0;
}

/* Sorted, not hashed: a map's records come in the order of their code, which suits the cache. */
struct pgo_symbol_place {
	uint64_t address;
	uint32_t section, symbol;
};

static int by_place(const void *left, const void *right)
{
	const struct pgo_symbol_place *a = left, *b = right;

	return a->section != b->section ? PGO_COMPARE(a->section, b->section)
					: PGO_COMPARE(a->address, b->address);
}

static bool names_code(const struct pgo_symbol *symbol, bool lesser)
{
	return symbol->section && (lesser ? is_lesser_name(symbol) : symbol->type == STT_FUNC) &&
	       *symbol->name;
}

/* By section, then address, with the lesser names last; `keyed` has room for twice the symbols. */
static size_t sort_places(const struct pgo_object *obj, struct pgo_keyed *keyed)
{
	const struct pgo_symbol *symbols = obj->symbols.items;
	size_t count = 0;

	for (int lesser = 0; lesser <= 1; lesser++)
		for (uint32_t i = 1; i < obj->symbols.count; i++)
			if (names_code(&symbols[i], lesser))
				keyed[count++] = (struct pgo_keyed){ symbols[i].value, i };
	pgo_sort_keyed(keyed, keyed + count, count);
	if (!pgo_object_is_relocatable(obj))
		return count;
	for (size_t i = 0; i < count; i++)
		keyed[i].key = symbols[keyed[i].value].section;
	pgo_sort_keyed(keyed, keyed + count, count);
	return count;
}

static bool build_index(struct pgo_object *obj, struct pgo_error *err)
{
	if (!pgo_symbols_load(obj, err) || !pgo_opd_follow(obj, err) ||
	    !pgo_bolt_restore_names(obj, err))
		return false;

	struct pgo_keyed *keyed = reallocarray(NULL, 2 * obj->symbols.count + 1, sizeof(*keyed));
	size_t count = keyed ? sort_places(obj, keyed) : 0;

	if (!keyed || !pgo_vec_reserve(&obj->symbols_by_place, count)) {
		free(keyed);
		return pgo_fail_nomem(err);
	}

	struct pgo_symbol_place *places = obj->symbols_by_place.items;

	for (size_t i = 0; i < count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[keyed[i].value];

		places[i] =
			(struct pgo_symbol_place){ symbol->value, section_key(obj, symbol->section),
						   (uint32_t)keyed[i].value };
		if (i && by_place(&places[i - 1], &places[i]) == 0)
			obj->symbols.items[places[i - 1].symbol].next_alias = places[i].symbol;
	}
	free(keyed);
	obj->symbols_by_place.count = count;
	return true;
}

bool pgo_symbols_index(struct pgo_object *obj, struct pgo_error *err)
{
	return pgo_object_load_once(obj, &obj->symbols_indexed, build_index, err);
}

uint32_t pgo_symbol_at(const struct pgo_object *obj, uint32_t section, uint64_t address)
{
	const struct pgo_symbol_place key = { address, section_key(obj, section) };
	const struct pgo_symbol_place *places = obj->symbols_by_place.items;
	size_t at = pgo_vec_lower_bound(&obj->symbols_by_place, &key, by_place);

	return at < obj->symbols_by_place.count && by_place(&places[at], &key) == 0
		       ? places[at].symbol
		       : PGO_NO_INDEX;
}
