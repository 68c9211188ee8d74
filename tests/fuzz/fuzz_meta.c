/* SPDX-License-Identifier: GPL-3.0-or-later */
/* .pgometa and its note. The checksum is not required, as a fuzzer cannot forge one. */
#include "base/hash.h"
#include "codec/meta.h"
#include "fuzz.h"

static void decode_note(const uint8_t *data, size_t size)
{
	struct pgo_writer note = { 0 };
	struct pgo_inventory inventory = { 0 };
	struct pgo_error err;

	pgo_write_uint(&note, pgo_hash(data, size, 0), 8);
	pgo_write_bytes(&note, data, size);
	pgo_note_decode_inventory(pgo_writer_bytes(&note), &inventory, &err);
	pgo_inventory_deinit(&inventory);
	pgo_writer_deinit(&note);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_inventory inventory = { 0 };
	struct pgo_writer again = { 0 };
	struct pgo_error err;
	struct pgo_meta meta;
	uint32_t row;

	decode_note(data, size);
	if (!pgo_meta_open((struct pgo_bytes){ data, size }, &meta, &err))
		return 0;
	pgo_meta_verify(&meta, &err);
	pgo_meta_find_address(&meta, 0x1200, &row, &err);
	pgo_meta_find_name(&meta, "step", 1, &row, &err);
	if (pgo_meta_decode(&meta, &inventory, &err) &&
	    !(pgo_meta_encode(&inventory, &meta.identity, &again, &err) &&
	      pgo_meta_open(pgo_writer_bytes(&again), &meta, &err) && pgo_meta_verify(&meta, &err)))
		abort();
	pgo_writer_deinit(&again);
	pgo_inventory_deinit(&inventory);
	return 0;
}
