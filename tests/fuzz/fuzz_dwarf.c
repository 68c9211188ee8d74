/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An ELF file's debug information: relocation, units, scopes, rows, and the audit made of them. */
#include "binary/debug_info.h"
#include "discriminators/discriminator_print.h"
#include "fuzz.h"

static void audit(struct source_map *map, struct binary *binary)
{
	struct doc doc = { .out = discarded_output(), .format = FORMAT_TEXT };
	struct discriminator_report report = { discriminator_encoding_of_file(map) };
	struct discriminator_keys keys = { report.verdict.encoding };

	report.usage = discriminator_fields_count(map, &keys, NULL);
	report.sharing = (struct discriminator_sharing){ map, &keys };
	discriminator_sharing_find(&report.sharing, binary);
	doc_begin(&doc);
	discriminator_print_passes(&doc, "file", &report);
	discriminator_print_shared_keys(&doc, &report, SIZE_MAX);
	doc_end(&doc);
	discriminator_sharing_deinit(&report.sharing);
	discriminator_keys_deinit(&keys);
}

static void print_name(void *out, const char *name)
{
	pgo_out_text(out, name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_error err;
	struct debug_info *info = debug_info_open_memory((struct pgo_bytes){ data, size }, &err);
	struct binary binary = { "file", NULL, pgo_object_create(data, size, &err),
				 &(struct selection){ 0 } };

	if (info && binary.obj && binary_load_inventory(&binary, 0, &err)) {
		audit(debug_info_map(info), &binary);
		debug_info_each_function(info, print_name, discarded_output(), &err);
	}
	binary_deinit(&binary);
	pgo_object_destroy(binary.obj);
	debug_info_destroy(info);
	return 0;
}
