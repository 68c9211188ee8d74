/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/gcc_functions.h"

#include <limits.h>

#include "base/cursor.h"
#include "elf/relocations.h"

static bool read_entry(struct pgo_object *obj, const pgo_relocations *relocations,
		       struct pgo_cursor *c)
{
	uint64_t version, quality, outcome, flags, address;
	uint32_t section = 0;

	if (!pgo_read_uint(c, "version", 1, &version))
		return false;
	if (version != PGO_GCC_VERSION)
		return pgo_fail_field(c->err, PGO_E_VERSION, c->at - 1, "version",
				      "%u is not known to this pgometa", (unsigned)version);
	if (!pgo_read_uint(c, "quality", 1, &quality) ||
	    !pgo_read_uint(c, "outcome", 1, &outcome) || !pgo_read_uint(c, "flags", 1, &flags))
		return false;

	const struct pgo_relocation *relocation = pgo_relocation_at(relocations, c->at);

	if (!pgo_read_uint(c, "address", obj->target.address_size, &address))
		return false;
	if (!pgo_object_is_relocatable(obj)) {
		section = pgo_code_section_at(obj, address);
	} else if (relocation) {
		section = obj->symbols.items[relocation->symbol].section;
		address = pgo_relocation_value(obj, relocation, address);
	}
	if (quality > PGO_GCC_PRECISE)
		quality = PGO_GCC_NO_COUNT;
	if (outcome > PGO_OUTCOME_EXEMPT)
		outcome = PGO_OUTCOME_UNKNOWN;
	if (!pgo_map_insert(&obj->gcc_functions, address, section,
			    (flags << CHAR_BIT | outcome) << CHAR_BIT | quality))
		return pgo_fail_nomem(c->err);
	return true;
}

static bool read_section(struct pgo_object *obj, uint32_t section, pgo_relocations *relocations,
			 struct pgo_error *err)
{
	struct pgo_bytes bytes;

	if (!pgo_section_data(obj, section, &bytes, err) ||
	    !pgo_relocations_read(obj, section, relocations, err))
		return false;

	struct pgo_cursor c = pgo_cursor_over(bytes, obj->target.big_endian, err);

	while (pgo_cursor_left(&c))
		if (!read_entry(obj, relocations, &c))
			return pgo_fail_within(err, PGO_GCC_SECTION);
	return true;
}

static bool read_sections(struct pgo_object *obj, struct pgo_error *err)
{
	pgo_relocations relocations = { 0 };
	bool ok = true;

	for (uint32_t i = 1; ok && i < obj->section_count; i++)
		if (obj->sections[i].type == SHT_PROGBITS &&
		    !(obj->sections[i].flags & SHF_ALLOC) &&
		    pgo_same_text(obj->sections[i].name, PGO_GCC_SECTION))
			ok = read_section(obj, i, &relocations, err);
	pgo_vec_deinit(&relocations);
	return ok;
}

bool pgo_gcc_functions_load(struct pgo_object *obj, struct pgo_error *err)
{
	return pgo_object_load_once(obj, &obj->gcc_functions_loaded, read_sections, err);
}

bool pgo_gcc_function_find(const struct pgo_object *obj, const struct pgo_record *record,
			   struct pgo_gcc_function *ret)
{
	const struct pgo_range *entry = &record->ranges[0];
	const uint64_t *value = pgo_map_find(&obj->gcc_functions, entry->address, entry->section);

	if (value)
		*ret = (struct pgo_gcc_function){ (uint8_t)*value, (uint8_t)(*value >> CHAR_BIT),
						  (uint8_t)(*value >> 2 * CHAR_BIT) };
	return value;
}
