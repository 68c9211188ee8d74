/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The contents of sections. libelf 0.188 has no zstd, so both kinds are decompressed here. */
#include <inttypes.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/cursor.h"
#include "elf/object.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

static enum pgo_fault decompress(uint64_t method, struct pgo_bytes from, uint8_t *to, size_t size)
{
	if (method == ELFCOMPRESS_ZSTD) {
		size_t result = ZSTD_decompress(to, size, from.data, from.size);

		if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
			return PGO_E_NOMEM;
		return result == size ? PGO_OK : PGO_E_MALFORMED;
	}

	uLongf written = size;
	int result = uncompress(to, &written, from.data, from.size);

	if (result == Z_MEM_ERROR)
		return PGO_E_NOMEM;
	return result == Z_OK && written == size ? PGO_OK : PGO_E_MALFORMED;
}

static bool inflate_section(struct pgo_object *obj, struct pgo_section *section,
			    struct pgo_bytes stored, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(stored, obj->target.big_endian, err);
	size_t word = obj->target.address_size;
	uint64_t method, size, unused;
	struct pgo_bytes stream;

	if (!pgo_read_uint(&c, "compression type", 4, &method) ||
	    !pgo_read_uint(&c, "padding", word - 4, &unused) ||
	    !pgo_read_uint(&c, "uncompressed size", word, &size) ||
	    !pgo_read_uint(&c, "alignment", word, &unused) ||
	    !pgo_read_bytes(&c, "compressed data", pgo_cursor_left(&c), &stream))
		return false;
	if (method != ELFCOMPRESS_ZLIB && method != ELFCOMPRESS_ZSTD)
		return pgo_fail_field(err, PGO_E_VERSION, 0, "compression type",
				      "%" PRIu64 " is neither zlib nor zstd", method);

	bool debug = pgo_starts_with(section->name, ".debug_");
	uint64_t *spent = debug ? &obj->inflated_debug_bytes : &obj->inflated_bytes;
	uint64_t limit = debug ? PGO_MAX(PGO_DEBUG_INFLATION_FLOOR,
					 obj->image.size * PGO_MAX_DEBUG_INFLATION)
			       : PGO_MAX(PGO_INFLATION_FLOOR, obj->image.size * PGO_MAX_INFLATION);

	if (size > limit - *spent)
		return pgo_fail_field(err, PGO_E_LIMIT, word, "uncompressed size",
				      "%" PRIu64 " bytes is past this file's limit of %" PRIu64,
				      size, limit);

	uint8_t *data = malloc((size_t)size + 1);

	if (!data)
		return pgo_fail_nomem(err);
	*spent += size;

	enum pgo_fault fault = decompress(method, stream, data, (size_t)size);

	if (fault) {
		free(data);
		if (fault == PGO_E_NOMEM)
			return pgo_fail_nomem(err);
		return pgo_fail_field(err, PGO_E_MALFORMED, stored.size - stream.size,
				      "compressed data", "it is damaged");
	}
	section->inflated = (struct pgo_bytes){ data, (size_t)size };
	return true;
}

bool pgo_section_stored_data(const struct pgo_object *obj, uint32_t index, struct pgo_bytes *ret,
			     struct pgo_error *err)
{
	const struct pgo_section *section = &obj->sections[index];
	struct pgo_cursor c = pgo_cursor_over(obj->image, false, err);

	*ret = (struct pgo_bytes){ obj->image.data, 0 };
	if (section->type == SHT_NOBITS || !section->size)
		return true;
	if (!pgo_seek(&c, "contents", section->offset) ||
	    !pgo_read_bytes(&c, "contents", section->size, ret))
		return pgo_fail(err, PGO_E_TRUNCATED,
				"%s: its %" PRIu64 " bytes at 0x%" PRIx64
				" run past the end of the file",
				section->name, section->size, section->offset);
	return true;
}

bool pgo_section_data(struct pgo_object *obj, uint32_t index, struct pgo_bytes *ret,
		      struct pgo_error *err)
{
	struct pgo_section *section = &obj->sections[index];

	if (!pgo_section_stored_data(obj, index, ret, err))
		return false;
	if (!ret->size || !(section->flags & SHF_COMPRESSED))
		return true;
	if (!section->inflated.data && !inflate_section(obj, section, *ret, err))
		return pgo_fail_within(err, "%s", section->name);
	*ret = section->inflated;
	return true;
}
