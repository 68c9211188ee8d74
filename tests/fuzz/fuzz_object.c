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

static void print_all(struct subject *subject, enum format format)
{
	struct doc doc = { .out = discarded_output(), .format = format };

	doc_begin(&doc);
	print_summary(&doc, subject, true);
	print_findings(&doc, subject, SIZE_MAX);
	print_inputs(&doc, subject);
	print_hottest_functions(&doc, subject, SIZE_MAX);
	print_call_graph(&doc, subject);
	print_blocks(&doc, subject);
	print_probes(&doc, subject);
	doc_end(&doc);
	print_llvm_header(&doc, subject);
	print_llvm_call_graph(&doc, subject);
	print_llvm_blocks(&doc, subject);
	print_call_graph_dot(&doc, subject, (struct pgo_count){ 0 });
	print_flow_graph(&doc, subject, (struct pgo_count){ 0 }, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_error err;
	struct subject subject = { "file", NULL, pgo_object_create(data, size, &err),
				   &(struct selection){ 0 } };

	if (subject.obj && subject_load(&subject, SUBJECT_CHECK, &err))
		print_all(&subject, size % 2 ? FORMAT_TEXT : FORMAT_JSON);
	subject_unload(&subject);
	pgo_object_destroy(subject.obj);
	return 0;
}
