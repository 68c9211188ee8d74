/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A whole ELF file, disassembled. */
#include "binary/disassembler.h"
#include "fuzz.h"
#include "views/listing.h"

static void list(struct binary *binary)
{
	struct doc doc = { .out = discarded_output(), .format = FORMAT_TEXT };
	struct symbolizer symbolizer = { 0 };
	struct pgo_error err;
	struct code_writer writer = { &doc, disassembler_open(binary->obj, NULL, &err),
				      &symbolizer };

	if (writer.decoder && symbolizer_init(&symbolizer, binary->obj, &err))
		listing_print(&writer, binary, &(struct listing_options){ 0 });
	code_writer_deinit(&writer);
	symbolizer_deinit(&symbolizer);
	disassembler_destroy(writer.decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct selection selection = { (const char *[]){ "*a*" }, size % 2 };
	struct pgo_error err;
	struct binary binary = { "file", NULL, pgo_object_create(data, size, &err), &selection };

	if (binary.obj && binary_load_inventory(&binary, BINARY_SELECTION_ONLY, &err))
		list(&binary);
	binary_deinit(&binary);
	pgo_object_destroy(binary.obj);
	return 0;
}
