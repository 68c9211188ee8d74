/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A whole ELF file, disassembled. */
#include "binary/disassembler.h"
#include "fuzz.h"
#include "views/listing.h"

static void list(struct subject *subject)
{
	struct doc doc = { .out = discarded_output(), .format = FORMAT_TEXT };
	struct places places = { 0 };
	struct pgo_error err;
	struct code_writer writer = { &doc, disassembler_open(subject->obj, NULL, &err), &places };

	if (writer.decoder && places_load(&places, subject->obj, &err))
		print_listing(&writer, subject, &(struct listing_options){ 0 });
	code_writer_free(&writer);
	places_free(&places);
	disassembler_close(writer.decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct selection selection = { (const char *[]){ "*a*" }, size % 2 };
	struct pgo_error err;
	struct subject subject = { "file", NULL, pgo_object_create(data, size, &err), &selection };

	if (subject.obj && subject_load(&subject, SUBJECT_SELECTION_ONLY, &err))
		list(&subject);
	subject_unload(&subject);
	pgo_object_destroy(subject.obj);
	return 0;
}
