/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/symbolizer.h"

#include "elf/stored.h"
#include "elf/symbols.h"
#include "support/memory.h"

/* About the cost of sorting, in linear searches. */
enum {
	MAX_UNSORTED_SEARCHES = 64
};

bool symbolizer_accepts(const struct pgo_symbol *symbol)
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

bool symbolizer_init(struct symbolizer *symbolizer, struct pgo_object *obj, struct pgo_error *err)
{
	*symbolizer = (struct symbolizer){ obj };
	symbolizer->stripped = pgo_object_is_stripped(obj);
	symbolizer->has_meta =
		symbolizer->stripped &&
		pgo_stored_open(obj, false, &symbolizer->meta, err) == PGO_STORED_CURRENT;
	if (!pgo_symbols_load(obj, err))
		return false;
	vec_reserve(&symbolizer->list, obj->symbols.count);
	for (size_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbolizer_accepts(symbol))
			vec_push(&symbolizer->list,
				 (struct code_symbol){ symbol->section, rank_of(symbol),
						       symbol->value, symbol->size, symbol->name });
	}
	return true;
}

void symbolizer_deinit(struct symbolizer *symbolizer)
{
	pgo_vec_deinit(&symbolizer->list);
}

static int by_address(const void *left, const void *right)
{
	const struct code_symbol *a = left, *b = right;

	return a->section != b->section ? PGO_COMPARE(a->section, b->section)
					: PGO_COMPARE(a->address, b->address);
}

/* The best name for an address comes last, where a search from above meets it. */
static int by_address_and_rank(const void *left, const void *right)
{
	const struct code_symbol *a = left, *b = right;
	int order = by_address(a, b);

	if (order)
		return order;
	return a->rank != b->rank ? PGO_COMPARE(b->rank, a->rank) : strcmp(b->name, a->name);
}

/* The last place before `key`, and the first from there on. Either can be NULL. */
struct neighbours {
	const struct code_symbol *before, *after;
};

static struct neighbours search_unsorted(const struct symbolizer *symbolizer,
					 const struct code_symbol *key)
{
	struct neighbours found = { 0 };

	for (size_t i = 0; i < symbolizer->list.count; i++) {
		const struct code_symbol *entry = &symbolizer->list.items[i];

		if (entry->section != key->section)
			continue;
		if (entry->address >= key->address) {
			if (!found.after || entry->address < found.after->address)
				found.after = entry;
		} else if (!found.before || by_address_and_rank(entry, found.before) > 0) {
			found.before = entry;
		}
	}
	return found;
}

static struct neighbours search(struct symbolizer *symbolizer, uint32_t section, uint64_t address)
{
	const struct code_symbol key = { .section = section, .address = address + 1 };
	const struct code_symbol *all = symbolizer->list.items;

	if (symbolizer->searches++ < MAX_UNSORTED_SEARCHES)
		return search_unsorted(symbolizer, &key);
	if (symbolizer->searches == MAX_UNSORTED_SEARCHES + 1)
		pgo_vec_sort(&symbolizer->list, by_address_and_rank);

	size_t next = pgo_vec_lower_bound(&symbolizer->list, &key, by_address);

	return (struct neighbours){
		next && all[next - 1].section == section ? &all[next - 1] : NULL,
		next < symbolizer->list.count && all[next].section == section ? &all[next] : NULL
	};
}

static bool find_stored(const struct symbolizer *symbolizer, uint64_t address,
			struct code_symbol *ret)
{
	struct pgo_function function;
	struct pgo_error unused;
	uint32_t row;

	if (!symbolizer->has_meta ||
	    !pgo_meta_find_address(&symbolizer->meta, address, &row, &unused) ||
	    row == PGO_NO_INDEX || !pgo_meta_function(&symbolizer->meta, row, &function, &unused) ||
	    !function.name || address - function.address >= function.size)
		return false;
	ret->address = function.address;
	ret->name = function.name;
	return true;
}

struct code_symbol symbolizer_find(struct symbolizer *symbolizer, uint32_t section,
				   uint64_t address)
{
	const struct pgo_object *obj = symbolizer->obj;

	if (!section)
		section = pgo_section_at(obj, address);

	const struct code_symbol *symbol = search(symbolizer, section, address).before;
	struct code_symbol entry = { .section = section,
				     .address = obj->sections[section].address,
				     .name = section ? obj->sections[section].name : NULL };

	/* In a stripped file, the symbol before is seldom the right one. */
	if (symbol &&
	    (!symbolizer->stripped || address - symbol->address < PGO_MAX(symbol->size, 1)))
		return *symbol;
	find_stored(symbolizer, address, &entry);
	return entry;
}

uint64_t symbolizer_next(struct symbolizer *symbolizer, uint32_t section, uint64_t address)
{
	const struct code_symbol *next = search(symbolizer, section, address).after;

	return next ? next->address : UINT64_MAX;
}
