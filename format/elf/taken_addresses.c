/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/taken_addresses.h"

#include "base/cursor.h"

bool pgo_taken_symbols_read(struct pgo_object *obj, struct pgo_taken_symbols *ret)
{
	struct pgo_error err = { 0 };
	struct pgo_bytes bytes;
	uint32_t section = 1;

	*ret = (struct pgo_taken_symbols){ 0 };
	while (section < obj->section_count && obj->sections[section].type != SHT_LLVM_ADDRSIG)
		section++;
	if (section >= obj->section_count || !obj->sections[section].link ||
	    !pgo_section_data(obj, section, &bytes, &err))
		return err.fault != PGO_E_NOMEM;

	struct pgo_cursor c = pgo_cursor_over(bytes, false, &err);

	while (pgo_cursor_left(&c)) {
		uint64_t symbol;

		if (!pgo_read_uleb(&c, "symbol", &symbol) || symbol >= obj->symbols.count)
			return true;
		if (!pgo_vec_push(&ret->symbols, (uint32_t)symbol))
			return false;
	}
	ret->known = true;
	return true;
}

static void mark_words(const struct pgo_object *obj, struct pgo_bytes bytes,
		       struct pgo_map *addresses)
{
	/* The lowest bit of a pointer marks Thumb code. */
	uint64_t mask = obj->target.machine == EM_ARM ? ~(uint64_t)1 : UINT64_MAX;
	struct pgo_error unused;
	struct pgo_cursor c = pgo_cursor_over(bytes, obj->target.big_endian, &unused);

	for (uint64_t word; pgo_read_uint(&c, "pointer", obj->target.address_size, &word);) {
		uint64_t *taken = word ? pgo_map_find(addresses, word & mask, 0) : NULL;

		if (taken)
			*taken = 1;
	}
}

void pgo_taken_addresses_mark(const struct pgo_object *obj, struct pgo_map *addresses)
{
	for (size_t i = 0; addresses->count && i < obj->loaded.count; i++) {
		uint32_t section = obj->loaded.items[i];
		struct pgo_error unused;
		struct pgo_bytes bytes;

		if (!pgo_section_is_code(&obj->sections[section]) &&
		    pgo_section_stored_data(obj, section, &bytes, &unused))
			mark_words(obj, bytes, addresses);
	}
}
