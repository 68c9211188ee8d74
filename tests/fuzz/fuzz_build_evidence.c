/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What an ELF file records of its build: producers, command lines, BOLT's note, Go's settings. */
#include "binary/build_evidence_print.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_error err;
	struct pgo_object *obj = pgo_object_create(data, size, &err);

	if (!obj)
		return 0;

	struct doc doc = { discarded_output(), size % 2 ? FORMAT_JSON : FORMAT_TEXT };
	struct pgo_names strings = { 0 };
	struct build_record record = { 0 };
	struct build_evidence evidence;

	build_record_add(&record, obj, &strings);
	/* The file stands in for its own supplement's strings. */
	if (record.units.supplement_id)
		build_record_supply(&record, obj->image, &strings);
	build_evidence_init(&evidence, &record, NULL, &strings);
	doc_begin(&doc);
	build_evidence_print_facts(&doc, &evidence);
	build_evidence_print_files(&doc, &evidence);
	doc_end(&doc);
	build_evidence_deinit(&evidence);
	build_record_deinit(&record);
	pgo_names_deinit(&strings);
	pgo_object_destroy(obj);
	return 0;
}
