/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/bolt.h"

const char *pgo_bolt_section(const struct pgo_object *obj)
{
	if (pgo_section_named(obj, PGO_BOLT_NOTE_SECTION))
		return PGO_BOLT_NOTE_SECTION;
	/* The note can be turned off or stripped, but the sections that BOLT replaced are loaded.
	 */
	for (uint32_t i = 1; i < obj->section_count; i++)
		if (pgo_starts_with(obj->sections[i].name, ".bolt.org."))
			return obj->sections[i].name;
	return NULL;
}

/* BOLT borrows the type of gold's note, so a file that gold linked has two of them. */
struct pgo_bytes pgo_bolt_note(const struct pgo_object *obj)
{
	return pgo_section_note(obj, pgo_section_named(obj, PGO_BOLT_NOTE_SECTION), ELF_NOTE_GNU,
				NT_GNU_GOLD_VERSION);
}
