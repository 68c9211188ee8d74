/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/units.h"

#include "base/fail.h"
#include "codec/bitcode.h"

bool pgo_object_units(struct pgo_object *obj, struct pgo_units *units, struct pgo_error *err)
{
	for (uint32_t i = 1; i < obj->section_count; i++) {
		const struct pgo_section *section = &obj->sections[i];
		struct pgo_bytes bytes;

		if (section->type != SHT_PROGBITS || (section->flags & SHF_ALLOC) ||
		    !pgo_same_text(section->name, PGO_UNIT_SECTION))
			continue;
		if (!pgo_section_data(obj, i, &bytes, err))
			return false;
		if (!pgo_units_decode(bytes, units, err))
			return pgo_fail_within(err, PGO_UNIT_SECTION);
	}
	return true;
}

bool pgo_image_units(struct pgo_bytes image, struct pgo_units *units, struct pgo_error *err)
{
	if (pgo_is_bitcode(image))
		return pgo_bitcode_units(image, units, err);

	struct pgo_object *obj = pgo_object_create(image.data, image.size, err);
	bool ok = obj && pgo_object_units(obj, units, err);

	pgo_object_destroy(obj);
	return ok;
}
