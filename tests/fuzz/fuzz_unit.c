/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Unit records, alone and in bitcode, and bitcode's symbols. */
#include "base/hash.h"
#include "codec/bitcode.h"
#include "compile/definitions.h"
#include "fuzz.h"

/* A fuzzer cannot forge a checksum. */
static void decode_sealed(struct pgo_bytes bytes, struct pgo_units *units)
{
	struct pgo_writer copy = { 0 };
	struct pgo_error err;

	pgo_write_bytes(&copy, bytes.data, bytes.size);
	if (bytes.size >= PGO_HEADER_SIZE) {
		pgo_patch_uint(&copy, PGO_HEADER_TOTAL_SIZE, bytes.size, 8);
		pgo_patch_uint(&copy, PGO_HEADER_CHECKSUM,
			       pgo_hash(copy.bytes.items + PGO_HEADER_VERSION,
					bytes.size - PGO_HEADER_VERSION, 0),
			       8);
	}
	pgo_units_decode(pgo_writer_bytes(&copy), units, &err);
	pgo_writer_deinit(&copy);
}

static void encode_again(const struct pgo_unit *unit)
{
	struct pgo_writer record = { 0 };
	struct pgo_units again = { 0 };
	struct pgo_error err;

	if (!pgo_unit_encode(unit, &record, &err) ||
	    !pgo_units_decode(pgo_writer_bytes(&record), &again, &err) ||
	    again.items[0].functions.count != unit->functions.count)
		abort();
	pgo_units_deinit(&again);
	pgo_writer_deinit(&record);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct definitions definitions = { 0 };
	struct pgo_bytes bytes = { data, size };
	struct pgo_units units = { 0 };
	struct pgo_error err;

	if (pgo_is_bitcode(bytes)) {
		pgo_bitcode_units(bytes, &units, &err);
		definitions_read_object(&definitions, bytes, &err);
	} else if (!pgo_units_decode(bytes, &units, &err)) {
		decode_sealed(bytes, &units);
	}
	if (units.count)
		encode_again(&units.items[0]);
	definitions_deinit(&definitions);
	pgo_units_deinit(&units);
	return 0;
}
