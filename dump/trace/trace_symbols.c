/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/trace_symbols.h"

#include <inttypes.h>

#include "elf/symbols.h"
#include "support/intern.h"
#include "support/memory.h"

struct resolver {
	const struct pgo_names *wanted;
	uint64_t *addresses;
	struct pgo_names stems;
	PGO_VEC(uint64_t) uses; /* of each stem so far */
};

static void offer(struct resolver *resolver, const char *name, uint64_t address)
{
	uint32_t number = pgo_names_find(resolver->wanted, name, strlen(name));

	if (number != PGO_NO_INDEX && resolver->addresses[number] == TRACE_ELSEWHERE)
		resolver->addresses[number] = address;
}

static void offer_numbered(struct resolver *resolver, const char *stem, uint64_t address)
{
	uint32_t index = intern(&resolver->stems, stem);

	if (index == resolver->uses.count)
		vec_push(&resolver->uses, 0);

	char *name = memory_printf("%s/%" PRIu64, stem, ++resolver->uses.items[index]);

	offer(resolver, name, address);
	free(name);
}

static void offer_local(struct resolver *resolver, const struct pgo_object *obj,
			const struct pgo_symbol *symbol)
{
	char *stem = memory_printf("%s/%s", symbol->name, obj->symbols.items[symbol->file].name);

	offer_numbered(resolver, symbol->name, symbol->value);
	offer_numbered(resolver, stem, symbol->value);
	free(stem);
}

static int by_address(const void *left, const void *right)
{
	const struct pgo_symbol *a = left, *b = right;

	return PGO_COMPARE(a->value, b->value);
}

uint64_t *trace_symbol_addresses(const struct trace *trace, const struct pgo_object *obj)
{
	size_t count = trace->symbols.list.count;
	struct resolver resolver = { &trace->symbols, memory_array(count, sizeof(uint64_t)) };
	PGO_VEC(struct pgo_symbol) locals = { 0 };

	for (size_t i = 0; i < count; i++)
		resolver.addresses[i] = TRACE_ELSEWHERE;
	for (size_t i = 0; count && i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->section && symbol->binding == STB_LOCAL)
			vec_push(&locals, *symbol);
		else if (symbol->section)
			offer(&resolver, symbol->name, symbol->value);
	}
	pgo_vec_sort(&locals, by_address);
	for (size_t i = 0; i < locals.count; i++) {
		offer_local(&resolver, obj, &locals.items[i]);
		offer(&resolver, locals.items[i].name, locals.items[i].value);
	}
	pgo_vec_deinit(&locals);
	pgo_vec_deinit(&resolver.uses);
	pgo_names_deinit(&resolver.stems);
	return resolver.addresses;
}
