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
	struct binary binary;

	if (binary_open_image(&binary, "file", "member", (struct pgo_bytes){ data, size },
			      (string_list){ 0 }, &err) &&
	    binary_source(&binary, NULL) && binary_load_inventory(&binary, 0, &err)) {
		audit(binary_source(&binary, NULL), &binary);
		debug_info_each_function(binary.debug_info, print_name, discarded_output(), &err);
	}
	binary_deinit(&binary);
	return 0;
}
