/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/direct_branch.h"

#include "base/cursor.h"

/* An instruction's first `size` bytes, little-endian, are a branch if `bits` are under `mask`. */
struct encoding {
	unsigned size;
	uint32_t mask, bits;
	unsigned shift, width; /* of the signed distance */
	bool conditional;
};

/* Distances count bytes from the end of the instruction. */
static const struct encoding x86_encodings[] = {
	{ 2, 0xf0, 0x70, 8, 8, true },	      /* jcc */
	{ 6, 0xf0ff, 0x800f, 16, 32, true },  /* jcc */
	{ 2, 0xff, 0xeb, 8, 8, false },	      /* jmp */
	{ 5, 0xfe, 0xe8, 8, 32, false },      /* call, jmp */
	{ 6, 0xffff, 0xe867, 16, 32, false }, /* a call through the GOT that the linker relaxed */
	{ 0 },
};

/* Distances count instructions from its start. */
static const struct encoding aarch64_encodings[] = {
	{ 4, 0x7c000000, 0x14000000, 0, 26, false }, /* b, bl */
	{ 4, 0xff000000, 0x54000000, 5, 19, true },  /* b.cond */
	{ 4, 0x7e000000, 0x34000000, 5, 19, true },  /* cbz, cbnz */
	{ 4, 0x7e000000, 0x36000000, 5, 14, true },  /* tbz, tbnz */
	{ 0 },
};

/* Up to 8 bytes of code, with zeros for what the section lacks. */
static uint64_t code_at(const struct pgo_object *obj, uint64_t address)
{
	uint32_t section = pgo_code_section_at(obj, address);
	struct pgo_error ignored;
	struct pgo_bytes code;
	uint64_t word = 0;

	if (!section || !pgo_section_stored_data(obj, section, &code, &ignored))
		return 0;

	struct pgo_cursor c = pgo_cursor_over(code, false, &ignored);

	if (pgo_seek(&c, "code", address - obj->sections[section].address))
		pgo_read_uint(&c, "code", PGO_MIN(sizeof(word), pgo_cursor_left(&c)), &word);
	return word;
}

static uint64_t signed_field(uint64_t word, const struct encoding *encoding)
{
	uint64_t sign = (uint64_t)1 << (encoding->width - 1);

	return (((word >> encoding->shift) & (2 * sign - 1)) ^ sign) - sign;
}

bool direct_branch_at(const struct pgo_object *obj, uint64_t address, struct direct_branch *ret)
{
	bool x86 = obj->target.machine == EM_X86_64 || obj->target.machine == EM_386;

	if (!x86 && obj->target.machine != EM_AARCH64)
		return false;

	uint64_t word = code_at(obj, address);

	for (const struct encoding *e = x86 ? x86_encodings : aarch64_encodings; e->size; e++) {
		if ((word & e->mask) != e->bits)
			continue;

		uint64_t distance = signed_field(word, e);

		ret->target = address + (x86 ? e->size + distance : e->size * distance);
		ret->size = e->size;
		ret->conditional = e->conditional;
		return true;
	}
	return false;
}
