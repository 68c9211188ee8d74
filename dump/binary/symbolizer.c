/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/symbolizer.h"

#include "elf/stored.h"
#include "elf/symbols.h"
#include "support/memory.h"

/* About the cost of loading and sorting all symbols, in searches that do neither. */
enum {
	MAX_SEARCHES_IN_PLACE = 48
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

void symbolizer_init(struct symbolizer *symbolizer, struct binary *binary)
{
	struct pgo_error unused;

	*symbolizer = (struct symbolizer){ binary, binary->obj,
					   .stripped = pgo_object_is_stripped(binary->obj) };
	symbolizer->has_meta = symbolizer->stripped &&
			       pgo_stored_open(binary->obj, false, &symbolizer->meta, &unused) ==
				       PGO_STORED_CURRENT;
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

/* The last symbol before `key`, and the first from there on. Either can be NULL. */
struct neighbours {
	const struct code_symbol *before, *after;
};

static void set_list(struct symbolizer *symbolizer, const struct pgo_symbol *symbols, size_t count)
{
	symbolizer->list.count = 0;
	vec_reserve(&symbolizer->list, count);
	for (size_t i = 0; i < count; i++) {
		const struct pgo_symbol *symbol = &symbols[i];

		if (symbolizer_accepts(symbol))
			vec_push(&symbolizer->list,
				 (struct code_symbol){ symbol->section, rank_of(symbol),
						       symbol->value, symbol->size, symbol->name });
	}
	pgo_vec_sort(&symbolizer->list, by_address_and_rank);
}

/* PowerPC64's symbols may name descriptors, and move to their code only once they are loaded. */
static void list_symbols(struct symbolizer *symbolizer, uint32_t section, uint64_t address)
{
	struct pgo_object *obj = symbolizer->obj;
	pgo_symbol_list near = { 0 };
	struct pgo_error err;
	bool ok;

	symbolizer->has_all =
		++symbolizer->searches > MAX_SEARCHES_IN_PLACE || obj->target.machine == EM_PPC64;
	if (symbolizer->has_all) {
		ok = pgo_symbols_load(obj, &err);
		set_list(symbolizer, obj->symbols.items, obj->symbols.count);
	} else {
		ok = pgo_symbols_read_near(obj, section, address, &near, &err);
		set_list(symbolizer, near.items, near.count);
	}
	if (!ok)
		binary_fail(symbolizer->binary, &err);
	pgo_vec_deinit(&near);
}

static struct neighbours search(struct symbolizer *symbolizer, uint32_t section, uint64_t address)
{
	if (!symbolizer->has_all)
		list_symbols(symbolizer, section, address);

	const struct code_symbol key = { .section = section, .address = address + 1 };
	const struct code_symbol *all = symbolizer->list.items;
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
