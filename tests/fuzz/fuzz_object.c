/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A whole ELF file: sections, symbols, relocations, the map, the call graph, the rules, the views.
 */
#include "fuzz.h"
#include "views/blocks.h"
#include "views/dot.h"
#include "views/functions.h"
#include "views/inputs.h"
#include "views/llvm.h"
#include "views/overview.h"
#include "views/probes.h"

static void print_all(struct binary *binary, enum format format)
{
	struct doc doc = { .out = discarded_output(), .format = format };

	doc_begin(&doc);
	overview_print_summary(&doc, binary, true);
	overview_print_findings(&doc, binary, SIZE_MAX);
	inputs_print(&doc, binary);
	functions_print_hottest(&doc, binary, SIZE_MAX);
	functions_print_calls(&doc, binary);
	blocks_print(&doc, binary);
	probes_print(&doc, binary);
	doc_end(&doc);
	llvm_print_header(&doc, binary);
	llvm_print_call_graph(&doc, binary);
	llvm_print_blocks(&doc, binary);
	dot_print_calls(&doc, binary, (struct pgo_count){ 0 });
	dot_print_flow(&doc, binary, (struct pgo_count){ 0 }, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_error err;
	struct binary binary;

	if (binary_open_image(&binary, "file", "member", (struct pgo_bytes){ data, size },
			      (string_list){ 0 }, &err) &&
	    binary_load_inventory(&binary, BINARY_CHECK, &err))
		print_all(&binary, size % 2 ? FORMAT_TEXT : FORMAT_JSON);
	binary_deinit(&binary);
	return 0;
}
