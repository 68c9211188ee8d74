/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Block map records and the rules on them, without an ELF file to get through first. */
#include "codec/record.h"
#include "fuzz.h"
#include "rules/checker.h"
#include "rules/record_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_error err;
	struct pgo_cursor c =
		pgo_cursor_over((struct pgo_bytes){ data, size }, size % 3 == 1, &err);
	struct pgo_object obj = { .target = { EM_X86_64, size % 5 == 1 ? 4 : 8 } };
	struct pgo_inventory inventory = { 0 };
	struct pgo_checker checker = { &obj, &inventory };
	struct pgo_record_buffer buffer = { 0 };

	while (pgo_record_decode(&c, size % 7 != 1, obj.target.address_size, &buffer)) {
		pgo_record_fingerprint(&buffer.record, obj.target.address_size);
		if (!pgo_record_check(&checker, &buffer.record))
			abort();
	}
	pgo_checker_finish(&checker);
	pgo_record_buffer_deinit(&buffer);
	pgo_inventory_deinit(&inventory);
	return 0;
}
