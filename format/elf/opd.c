/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/opd.h"

#include "base/cursor.h"
#include "elf/relocations.h"

/* A descriptor that leads nowhere leaves its symbol as it is, and the function nameless. */
static void follow(const struct pgo_object *obj, struct pgo_bytes opd,
		   const pgo_relocations *relocations, struct pgo_symbol *symbol)
{
	uint64_t offset = symbol->value - obj->sections[symbol->section].address, entry;
	const struct pgo_relocation *relocation = pgo_relocation_at(relocations, offset);
	struct pgo_error unused;
	struct pgo_cursor c = pgo_cursor_over(opd, obj->target.big_endian, &unused);

	if (relocation) {
		symbol->value = pgo_relocation_value(obj, relocation, 0);
		symbol->section = obj->symbols.items[relocation->symbol].section;
	} else if (pgo_seek(&c, "entry", offset) && pgo_read_uint(&c, "entry", 8, &entry) &&
		   pgo_code_section_at(obj, entry)) {
		symbol->value = entry;
		symbol->section = pgo_code_section_at(obj, entry);
	}
}

bool pgo_opd_follow(struct pgo_object *obj, struct pgo_error *err)
{
	uint32_t index = obj->target.machine == EM_PPC64 ? pgo_section_named(obj, ".opd") : 0;
	pgo_relocations relocations = { 0 };
	struct pgo_bytes opd;

	if (!index)
		return true;

	bool ok = pgo_section_data(obj, index, &opd, err) &&
		  pgo_relocations_read(obj, index, &relocations, err);

	for (size_t i = 0; ok && i < obj->symbols.count; i++)
		if (obj->symbols.items[i].section == index &&
		    obj->symbols.items[i].type == STT_FUNC)
			follow(obj, opd, &relocations, &obj->symbols.items[i]);
	pgo_vec_deinit(&relocations);
	return ok;
}
