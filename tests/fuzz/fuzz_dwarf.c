/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An ELF file's debug information: relocation, units, scopes, rows, and the audit made of them. */
#include "binary/debug_info.h"
#include "discriminators/discriminator_print.h"
#include "fuzz.h"

static void audit(struct source_map *map, struct subject *subject)
{
	struct doc doc = { .out = discarded_output(), .format = FORMAT_TEXT };
	struct discriminator_report report = { recognise_encoding(map) };
	struct key_maker keys = { report.verdict.encoding };

	report.survey = survey_fields(map, &keys, NULL);
	report.sharing = (struct sharing_audit){ map, &keys };
	audit_sharing(&report.sharing, subject);
	doc_begin(&doc);
	print_discriminator_passes(&doc, "file", &report);
	print_shared_keys(&doc, &report, SIZE_MAX);
	doc_end(&doc);
	sharing_free(&report.sharing);
	key_maker_free(&keys);
}

static void print_name(void *out, const char *name)
{
	pgo_out_text(out, name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_error err;
	struct debug_info *info = debug_info_open_memory((struct pgo_bytes){ data, size }, &err);
	struct subject subject = { "file", NULL, pgo_object_create(data, size, &err),
				   &(struct selection){ 0 } };

	if (info && subject.obj && subject_load(&subject, 0, &err)) {
		audit(debug_info_map(info), &subject);
		debug_info_each_function(info, print_name, discarded_output(), &err);
	}
	subject_unload(&subject);
	pgo_object_destroy(subject.obj);
	debug_info_close(info);
	return 0;
}
