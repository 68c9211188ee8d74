/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/dynamic.h"

#include "base/cursor.h"

static const char *next_in(struct pgo_object *obj, uint32_t dynamic, uint64_t wanted,
			   size_t *position)
{
	uint32_t string_table = obj->sections[dynamic].link;
	struct pgo_bytes entries, strings;
	struct pgo_error unused;
	uint64_t tag, value;
	const char *name;

	if (string_table >= obj->section_count ||
	    !pgo_section_data(obj, dynamic, &entries, &unused) ||
	    !pgo_section_data(obj, string_table, &strings, &unused))
		return NULL;

	struct pgo_cursor c = pgo_cursor_over(entries, obj->target.big_endian, &unused);

	c.at = *position;
	do {
		if (!pgo_read_uint(&c, "tag", obj->target.address_size, &tag) ||
		    !pgo_read_uint(&c, "value", obj->target.address_size, &value) || tag == DT_NULL)
			return NULL;
	} while (tag != wanted);
	*position = c.at;
	c = pgo_cursor_over(strings, false, &unused);
	return pgo_seek(&c, "name", value) && pgo_read_string(&c, "name", &name) ? name : NULL;
}

const char *pgo_dynamic_next_string(struct pgo_object *obj, uint64_t tag, size_t *position)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		if (obj->sections[i].type == SHT_DYNAMIC)
			return next_in(obj, i, tag, position);
	return NULL;
}
