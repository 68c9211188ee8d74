/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/code_modes.h"

#include "elf/symbols.h"
#include "support/memory.h"

static int by_place(const void *left, const void *right)
{
	const struct code_mode *a = left, *b = right;

	return a->section != b->section ? PGO_COMPARE(a->section, b->section)
					: PGO_COMPARE(a->address, b->address);
}

bool code_modes_load(struct pgo_object *obj, code_modes *modes, struct pgo_error *err)
{
	uint16_t machine = obj->target.machine;

	if (machine != EM_ARM && machine != EM_AARCH64 && machine != EM_RISCV)
		return true;
	if (!pgo_symbols_load(obj, err))
		return false;
	for (size_t i = 1; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->name[0] == '$' && symbol->type == STT_NOTYPE)
			vec_push(modes, (struct code_mode){ symbol->section, symbol->value,
							    symbol->name });
	}
	pgo_vec_sort(modes, by_place);
	return true;
}

size_t code_modes_from(const code_modes *modes, uint32_t section, uint64_t address,
		       const struct code_mode **ret)
{
	const struct code_mode key = { section, address + 1 };
	size_t next = pgo_vec_lower_bound(modes, &key, by_place);

	if (!next || modes->items[next - 1].section != section)
		return 0;
	*ret = &modes->items[next - 1];
	return next < modes->count && modes->items[next].section == section ? 2 : 1;
}
