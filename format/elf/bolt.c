/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/bolt.h"

#include "base/fail.h"

#define OLD_ENTRY_SUFFIX ".org.0"

const char *pgo_bolt_section(const struct pgo_object *obj)
{
	if (pgo_section_named(obj, PGO_BOLT_NOTE_SECTION))
		return PGO_BOLT_NOTE_SECTION;
	/*
	 * The note can be turned off or stripped, but the sections that BOLT replaced are loaded.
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

bool pgo_bolt_restore_names(struct pgo_object *obj, struct pgo_error *err)
{
	obj->rewritten_by_bolt = !pgo_object_is_relocatable(obj) && pgo_bolt_section(obj);
	if (!obj->rewritten_by_bolt)
		return true;
	obj->bolt_replaced_text = pgo_section_named(obj, ".bolt.org.text");

	/* Any number of symbols can share one long name. */
	size_t room = obj->image.size;

	for (size_t i = 0; i < obj->symbols.count; i++) {
		struct pgo_symbol *symbol = &obj->symbols.items[i];
		size_t length = symbol->type == STT_FUNC ? strnlen(symbol->name, room) : 0;

		if (length == room)
			break;
		room -= length;
		if (!length || !pgo_ends_with(symbol->name, OLD_ENTRY_SUFFIX))
			continue;

		const char *name = pgo_arena_text(&obj->arena, symbol->name,
						  length - strlen(OLD_ENTRY_SUFFIX));

		if (!name)
			return pgo_fail_nomem(err);
		symbol->name = name;
	}
	return true;
}

bool pgo_bolt_moved(const struct pgo_object *obj, const struct pgo_symbol *symbol)
{
	const char *section = obj->sections[symbol->section].name;

	return obj->bolt_replaced_text &&
	       (strcmp(section, ".text") == 0 || pgo_section_name_is_in(section, ".text.cold") ||
		pgo_section_name_is_in(section, ".text.warm"));
}
