/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/relocations.h"

#include "base/cursor.h"

enum {
	CREL_HAS_ADDENDS = 4,
	CREL_SHIFT_MASK = 3,
	CREL_NEW_SYMBOL = 1,
	CREL_NEW_TYPE = 2,
	CREL_NEW_ADDEND = 4
};

/* libelf knows neither CREL nor the r_info of MIPS64, so all three kinds are read alike here. */
static bool read_info(struct pgo_cursor *c, struct pgo_target target, struct pgo_relocation *ret)
{
	uint64_t info, rest;

	if (target.machine == EM_MIPS && target.address_size == 8) {
		if (!pgo_read_uint(c, "symbol", 4, &info) || !pgo_read_uint(c, "types", 3, &rest) ||
		    !pgo_read_uint(c, "type", 1, &rest))
			return false;
		ret->symbol = (uint32_t)info;
		ret->type = (uint32_t)rest;
		return true;
	}
	if (!pgo_read_uint(c, "symbol and type", target.address_size, &info))
		return false;
	ret->symbol = (uint32_t)(target.address_size == 8 ? ELF64_R_SYM(info) : ELF32_R_SYM(info));
	ret->type = (uint32_t)(target.address_size == 8 ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info));
	return true;
}

static bool read_fixed(struct pgo_cursor *c, struct pgo_target target, bool has_addends,
		       pgo_relocations *ret)
{
	size_t word = target.address_size;

	while (pgo_cursor_left(c)) {
		struct pgo_relocation relocation = { .has_addend = has_addends };
		uint64_t addend = 0;

		if (!pgo_read_uint(c, "offset", word, &relocation.offset) ||
		    !read_info(c, target, &relocation) ||
		    (has_addends && !pgo_read_uint(c, "addend", word, &addend)))
			return false;
		relocation.addend = word == 8 ? (int64_t)addend : (int32_t)addend;
		if (!pgo_vec_push(ret, relocation))
			return pgo_fail_nomem(c->err);
	}
	return true;
}

static bool read_delta(struct pgo_cursor *c, const char *field, bool present, uint64_t *value)
{
	int64_t delta = 0;

	if (present && !pgo_read_sleb(c, field, &delta))
		return false;
	*value += (uint64_t)delta;
	return true;
}

static bool read_compact(struct pgo_cursor *c, pgo_relocations *ret)
{
	uint64_t header, offset = 0, symbol = 0, type = 0, addend = 0;

	if (!pgo_read_uleb(c, "header", &header))
		return false;

	bool has_addends = header & CREL_HAS_ADDENDS;
	unsigned flag_bits = has_addends ? 3 : 2;

	for (uint64_t left = header >> 3; left; left--) {
		uint64_t first, rest = 0;

		/*
		 * With its flags the offset's delta can pass 64 bits, so it is read in two parts.
		 */
		if (!pgo_read_uint(c, "offset", 1, &first) ||
		    ((first & 0x80) && !pgo_read_uleb(c, "offset", &rest)) ||
		    !read_delta(c, "symbol", first & CREL_NEW_SYMBOL, &symbol) ||
		    !read_delta(c, "type", first & CREL_NEW_TYPE, &type) ||
		    !read_delta(c, "addend", has_addends && (first & CREL_NEW_ADDEND), &addend))
			return false;
		offset += (first & 0x7f) >> flag_bits | rest << (7 - flag_bits);

		struct pgo_relocation relocation = { .offset = offset << (header & CREL_SHIFT_MASK),
						     .addend = (int64_t)addend,
						     .symbol = (uint32_t)symbol,
						     .type = (uint32_t)type,
						     .has_addend = has_addends };

		if (!pgo_vec_push(ret, relocation))
			return pgo_fail_nomem(c->err);
	}
	return true;
}

static int by_offset(const void *left, const void *right)
{
	const struct pgo_relocation *a = left, *b = right;

	return a->offset != b->offset ? PGO_COMPARE(a->offset, b->offset)
				      : PGO_COMPARE(a->order, b->order);
}

static uint64_t to_address_size(const struct pgo_object *obj, uint64_t value)
{
	return obj->target.address_size == 8 ? value : (uint32_t)value;
}

static bool check_and_sort(const struct pgo_object *obj, pgo_relocations *all,
			   struct pgo_error *err)
{
	for (size_t i = 0; i < all->count; i++) {
		struct pgo_relocation *relocation = &all->items[i];

		if (relocation->symbol >= obj->symbols.count)
			return pgo_fail(err, PGO_E_MALFORMED,
					"relocation %zu: there is no symbol %u", i,
					relocation->symbol);
		relocation->offset = to_address_size(obj, relocation->offset);
		relocation->order = (uint32_t)i;
	}
	pgo_vec_sort(all, by_offset);
	return true;
}

static bool read_section(struct pgo_object *obj, uint32_t index, pgo_relocations *ret,
			 struct pgo_error *err)
{
	uint32_t type = obj->sections[index].type;
	struct pgo_bytes bytes;

	if (!pgo_symbols_load(obj, err) || !pgo_section_data(obj, index, &bytes, err))
		return false;

	struct pgo_cursor c = pgo_cursor_over(bytes, obj->target.big_endian, err);

	if (type == SHT_CREL ? read_compact(&c, ret)
			     : read_fixed(&c, obj->target, type == SHT_RELA, ret))
		return true;
	return pgo_fail_within(err, "%s", obj->sections[index].name);
}

/* "ld -r" can leave a section with both REL and RELA relocations. */
bool pgo_relocations_read(struct pgo_object *obj, uint32_t section, pgo_relocations *ret,
			  struct pgo_error *err)
{
	uint32_t last = obj->sections[section].relocations;
	bool ok = true;

	ret->count = 0;
	for (uint32_t i = last; ok && i; i = obj->sections[i].earlier_relocations)
		ok = read_section(obj, i, ret, err);
	if (ok && !check_and_sort(obj, ret, err))
		ok = pgo_fail_within(err, "%s", obj->sections[last].name);
	if (!ok)
		ret->count = 0;
	return ok;
}

const struct pgo_relocation *pgo_relocation_at(const pgo_relocations *relocations, uint64_t offset)
{
	size_t low = pgo_vec_lower_bound(relocations, &(struct pgo_relocation){ .offset = offset },
					 by_offset);

	if (low == relocations->count || relocations->items[low].offset != offset)
		return NULL;
	return &relocations->items[low];
}

uint64_t pgo_relocation_value(const struct pgo_object *obj, const struct pgo_relocation *relocation,
			      uint64_t content)
{
	uint64_t addend = relocation->has_addend ? (uint64_t)relocation->addend : content;

	return to_address_size(obj, obj->symbols.items[relocation->symbol].value + addend);
}
