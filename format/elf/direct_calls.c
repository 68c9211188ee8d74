/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/direct_calls.h"

#include "base/cursor.h"

enum {
	X86_SIZE = 5,
	X86_CALL = 0xe8,
	X86_JUMP = 0xe9,
	AARCH64_SIZE = 4,
	AARCH64_OFFSET_BITS = 26,
	AARCH64_B = 0x05,
	AARCH64_BL = 0x25
};

bool pgo_direct_calls_are_readable(const struct pgo_object *obj)
{
	uint16_t machine = obj->target.machine;

	return !pgo_object_is_relocatable(obj) &&
	       (machine == EM_X86_64 || machine == EM_386 || machine == EM_AARCH64);
}

static uint64_t sign_extend(uint64_t value, unsigned bits)
{
	uint64_t sign = (uint64_t)1 << (bits - 1);

	return ((value & (2 * sign - 1)) ^ sign) - sign;
}

struct pgo_count pgo_direct_call_target(const struct pgo_object *obj, uint32_t section,
					uint64_t end)
{
	bool x86 = obj->target.machine != EM_AARCH64;
	size_t size = x86 ? X86_SIZE : AARCH64_SIZE;
	struct pgo_bytes code = { 0 };
	struct pgo_error unused;
	bool readable = pgo_section_stored_data(obj, section, &code, &unused);
	/* AArch64's instructions are little-endian whatever its data is. */
	struct pgo_cursor c = pgo_cursor_over(code, false, &unused);
	uint64_t word;

	if (!readable || !pgo_seek(&c, "call", end - size - obj->sections[section].address) ||
	    !pgo_read_uint(&c, "call", size, &word))
		return (struct pgo_count){ 0 };
	if (x86)
		return (struct pgo_count){ end + sign_extend(word >> 8, 32),
					   (uint8_t)word == X86_CALL || (uint8_t)word == X86_JUMP };

	uint64_t opcode = word >> AARCH64_OFFSET_BITS;

	return (struct pgo_count){ end - size + size * sign_extend(word, AARCH64_OFFSET_BITS),
				   opcode == AARCH64_B || opcode == AARCH64_BL };
}
