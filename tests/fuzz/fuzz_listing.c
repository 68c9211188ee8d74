/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A whole ELF file, disassembled. */
#include "fuzz.h"
#include "views/listing.h"

static void list(struct binary *binary)
{
	struct doc doc = { .out = discarded_output(), .format = FORMAT_TEXT };
	struct symbolizer symbolizer;
	struct pgo_error err;
	struct code_writer writer = { &doc, binary_decoder(binary, NULL, &err), &symbolizer };

	symbolizer_init(&symbolizer, binary);
	if (writer.decoder)
		listing_print(&writer, binary, &(struct listing_options){ 0 });
	code_writer_deinit(&writer);
	symbolizer_deinit(&symbolizer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct selection selection = { (const char *[]){ "*a*" }, size % 2 };
	struct pgo_error err;
	struct binary binary;

	if (binary_open_image(&binary, "file", "member", (struct pgo_bytes){ data, size },
			      (string_list){ 0 }, &err)) {
		binary.selection = &selection;
		if (binary_load_inventory(&binary, BINARY_SELECTION_ONLY, &err))
			list(&binary);
	}
	binary_deinit(&binary);
	return 0;
}
